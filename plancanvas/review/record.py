"""A review's record as Markdown, for a pull request."""

import re

from plancanvas.errors import Json

_VERDICTS = {"approve": "Approved", "request-changes": "Changes requested"}
_STANDING = {
    "approved": "Approved, and the plan is still what was approved.",
    "changed": "Approved, but the plan has changed since.",
    "unapproved": "Not approved.",
}
_SPECIAL = re.compile(r"([\\`*_\[\]<>&#|~$!@])")


def record_markdown(record: Json) -> str:
    parts = [
        f"# Review of {_text(record['title'] or record['name'])}",
        f"**{_STANDING[record['approval']['status']]}** {_text(record['name'])} is at revision "
        f"{record['revision']}, SHA-256 `{record['sha256']}`.",
    ]
    if record["verdicts"]:
        parts += ["## Verdicts", "\n".join(map(_verdict, record["verdicts"]))]
    if record["threads"]:
        parts += ["## Threads", *(_thread(number, thread) for number, thread in enumerate(record["threads"], 1))]
    if record["chat"]:
        parts += ["## Chat", *map(_message, record["chat"])]
    language = "html" if record["format"] == "html" else "markdown"
    parts += ["## Plan", _fenced(record["plan"], language)]
    return "\n\n".join(parts) + "\n"


def _text(text: str) -> str:
    """Someone's words, which must stay words when the record is rendered."""
    return _SPECIAL.sub(r"\\\1", text)


def _fenced(text: str, language: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def _verdict(verdict: Json) -> str:
    lapsed = " (lapsed before delivery)" if verdict["lapsed"] else ""
    note = f": {_text(' '.join(verdict['text'].split()))}" if verdict["text"] else ""
    what = f"**{_VERDICTS[verdict['verdict']]}**{lapsed}"
    return f"- {verdict['at']}: {what}, revision {verdict['revision']}, SHA-256 `{verdict['sha256']}`{note}"


def _thread(number: int, thread: Json) -> str:
    anchor, lines = thread["anchor"], thread["anchor"]["lines"]
    place = f"lines {lines['start']}-{lines['end']}" if lines else "no longer in the plan"
    section = _text(anchor["headings"][-1]) + ", " if anchor["headings"] else ""
    quote = f"On: {_text(' '.join(anchor['snippet'].split()))}"
    return "\n\n".join(
        [f"### {number}. {section}{place} ({thread['state']})", quote, *map(_message, thread["messages"])]
    )


def _message(message: Json) -> str:
    words = [*message.get("choices", ()), *message["text"].splitlines()]
    words += [f"(image: {file['path'].rpartition('/')[2]})" for file in message.get("attachments", ())]
    quoted = "  \n".join(f"> {_text(line)}" for line in words)
    return f"**{'Agent' if message['from'] == 'agent' else 'Reviewer'}**, {message['at']}\n\n{quoted}"
