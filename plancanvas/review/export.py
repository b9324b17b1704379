"""A review's record as Markdown, for a pull request. Whatever anyone wrote stays words in it."""

import re

from plancanvas.errors import Json
from plancanvas.textfile import format_of

_VERDICTS = {"approve": "Approved", "request-changes": "Changes requested"}
_STANDING = {
    "approved": "Approved, and the plan is still what was approved.",
    "changed": "Approved, but the plan has changed since.",
    "unapproved": "Not approved.",
}
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$!@]")
# What starts a list, a rule or a table's second row, or turns the line above into a heading.
_BLOCK_START = re.compile(r"^(\d*)([-+=:.)])")
# What a terminal obeys, and what reorders the text around it.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def record_markdown(record: Json) -> str:
    parts = [
        f"# Review of {as_words(record['title'] or record['name'])}",
        f"**{_STANDING[record['approval']['status']]}** {as_words(record['name'])} is at revision "
        f"{record['revision']}, SHA-256 `{record['sha256']}`.",
    ]
    if record["verdicts"]:
        parts += ["## Verdicts", *map(_verdict, record["verdicts"])]
    if record["threads"]:
        parts += [
            "## Threads",
            *(_thread(number, thread, record["file"]) for number, thread in enumerate(record["threads"], 1)),
        ]
    if record["chat"]:
        parts += ["## Chat", *map(_message, record["chat"])]
    parts += ["## Plan", *map(_document, record.get("files") or ())]
    if "files" not in record:
        parts.append(_fenced(record["plan"], record["format"]))
    return "\n\n".join(parts) + "\n"


def _visible(text: str) -> str:
    return _CONTROL.sub(lambda found: f"⟨U+{ord(found[0]):04X}⟩", text)


def as_words(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", " ".join(_visible(text.replace("\r", "\n")).split()))
    return _BLOCK_START.sub(r"\1\\\2", escaped)


def _quoted(texts: list[str]) -> str:
    """Every line is in the quotation, so that none can pass for one of the record's own."""
    lines = [as_words(line) for text in texts for line in re.split(r"\r\n?|\n", text) if text]
    return "\n".join(f"> {line}  " if line else ">" for line in lines).rstrip()


def _fenced(text: str, language: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{_visible(text).rstrip()}\n{fence}"


def _document(document: Json) -> str:
    heading = f"### {as_words(document['path'])}\n\nSHA-256 `{document['sha256']}`"
    return f"{heading}\n\n{_fenced(document['text'], format_of(document['path']) or 'text')}"


def _verdict(verdict: Json) -> str:
    lapsed = " (lapsed before delivery)" if verdict["lapsed"] else ""
    what = f"**{_VERDICTS[verdict['verdict']]}**{lapsed}"
    line = f"{as_words(verdict['at'])}: {what}, revision {verdict['revision']}, SHA-256 `{verdict['sha256']}`"
    return f"{line}\n\n{_quoted([verdict['text']])}".rstrip()


def _thread(number: int, thread: Json, plan: str) -> str:
    anchor, lines = thread["anchor"], thread["anchor"]["lines"]
    place = f"lines {lines['start']}-{lines['end']}" if lines else "no longer in the plan"
    section = as_words(anchor["headings"][-1]) + ", " if anchor["headings"] else ""
    document = as_words(anchor["file"].removeprefix(f"{plan}/")) + ", " if anchor["file"] != plan else ""
    heading = f"### {number}. {document}{section}{place} ({thread['state']})"
    return "\n\n".join([heading, f"On: {as_words(anchor['snippet'])}", *map(_message, thread["messages"])])


def _message(message: Json) -> str:
    images = [f"(image: {file['path'].rpartition('/')[2]})" for file in message.get("attachments", ())]
    byline = f"**{'Agent' if message['from'] == 'agent' else 'Reviewer'}**, {as_words(message['at'])}"
    return f"{byline}\n\n{_quoted([*message.get('choices', ()), message['text'], *images])}"
