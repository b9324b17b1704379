"""Checks a reviewer's batch. One bad item refuses all of it."""

from dataclasses import dataclass, field

from plancanvas.errors import Failure, Json
from plancanvas.review.fields import Fields
from plancanvas.review.source import Source, Span
from plancanvas.review.suggestions import in_words
from plancanvas.settings import MAX_BATCH_ITEMS, MAX_SNIPPET_CHARS

VERDICTS = ("approve", "request-changes")


@dataclass
class Item:
    """One checked entry. The daemon adds to `body` what only it knows."""

    fields: Fields
    kind: str
    body: Json
    uid: str
    revision: int | None
    thread: str = ""
    attachments: list[str] = field(default_factory=list)

    @property
    def approves(self) -> bool:
        return self.body.get("verdict") == "approve"

    @property
    def starts_thread(self) -> bool:
        return self.kind == "annotation" and not self.thread


@dataclass
class Batch:
    id: str
    revision: int | None
    # Of that revision. Numbers start again after `forget`, so the page names the bytes too.
    sha256: str
    items: list[Item]
    ends_review: bool


def read_batch(value: object) -> Batch:
    fields = Fields(value, "The batch")
    if len(fields.required("items", list)) > MAX_BATCH_ITEMS:
        raise Failure("too-large", f"A batch holds at most {MAX_BATCH_ITEMS:,} items.", "Send it in parts.")
    items = [_read_item(entry) for entry in fields.entries("items", "Item")]
    revision, sha256 = fields.optional("revision", int), fields.name("sha256")
    batch = Batch(fields.name("id"), revision, sha256, items, fields.flag("endSession"))
    if not items and not batch.ends_review:
        raise fields.refusal("it has no items")
    if batch.revision is None and any(item.approves for item in items):
        raise fields.refusal("an approval must name the `revision` that was read")
    return batch


def _read_item(fields: Fields) -> Item:
    kind, text = fields.required("kind", str), fields.text("text")
    item = Item(fields, kind, {"text": text}, fields.name("uid"), None, attachments=fields.each("attachments", str))
    says_something = bool(text.strip() or item.attachments)
    if kind == "verdict":
        item.body["verdict"] = fields.text("verdict")
        if item.body["verdict"] not in VERDICTS:
            raise fields.refusal(f"`verdict` must be {' or '.join(VERDICTS)}")
        return item
    if kind == "answer":
        item.body |= {"asked": fields.required("question", str), "choices": fields.each("choices", str)}
        says_something = says_something or bool(item.body["choices"])
    elif kind in ("chat", "annotation"):
        item.thread = fields.name("thread")
        if item.starts_thread:
            # A comment may have been written on an earlier revision than the one it is sent from.
            item.revision = fields.optional("revision", int)
            item.body["anchor"] = _read_anchor(fields.inner("anchor"))
            says_something = says_something or "suggestion" in fields
    else:
        raise fields.refusal("`kind` must be chat, annotation, verdict or answer")
    if not says_something:
        raise fields.refusal("it has no text")
    return item


def _read_anchor(fields: Fields) -> Json:
    if not any(name in fields for name in ("span", "lines", "selector")):
        raise fields.refusal("it needs `lines` or a `selector`")
    anchor: Json = {name: fields.text(name) for name in ("selector", "tag", "snippet") if fields.text(name)}
    for name, parts in (("textRange", ("text",)), ("cell", ("row", "column")), ("node", ("id", "label"))):
        if name in fields:
            anchor[name] = {part: fields.inner(name).text(part) for part in parts}
    return anchor


def locate(item: Item, source: Source) -> Span | None:
    """The range of `source` that a comment is on."""
    anchor = item.fields.inner("anchor")
    if "span" in anchor and len(numbers := anchor.each("span", int)) == len(Span._fields):
        span = Span(*numbers)
    elif "lines" in anchor or "span" in anchor:
        lines = anchor.inner("lines")
        span = Span.of_lines(lines.required("start", int), lines.required("end", int))
    else:
        return None
    if not 1 <= span.start_line <= span.end_line <= len(source.lines) or span[:2] > span[2:]:
        raise anchor.refusal(f"its lines must run forward within 1 to {len(source.lines)}")
    start, end = source.offsets(span)
    quoted = item.fields.inner("suggestion").text("old") if "suggestion" in item.fields else ""
    words = quoted or ("span" not in anchor and item.body["anchor"].get("textRange", {}).get("text"))
    if words and (found := source.text.find(words, start, end)) >= 0:
        start, end = found, found + len(words)
    elif quoted:
        raise item.fields.refusal("the suggestion's `old` text is not on those lines")
    return source.span(start, end)


def complete_comment(item: Item, source: Source, span: Span | None, known: Json) -> None:
    """Fills in what the reviewer left out of a comment, from what is `known` of its place."""
    anchor = {"selector": "body", "tag": "body", "snippet": "", "headings": []} | known | item.body["anchor"]
    if "textRange" in anchor:
        anchor |= {"tag": "text", "snippet": item.body["anchor"].get("snippet") or anchor["textRange"]["text"]}
    item.body["anchor"] = anchor | {"snippet": anchor["snippet"][:MAX_SNIPPET_CHARS]}
    if span:
        item.body["span"] = list(span)
    if "suggestion" not in item.fields:
        return
    if not span:
        raise item.fields.refusal("a suggestion needs `lines`")
    old, new, note = (source.quote(span), item.fields.inner("suggestion").required("new", str), item.body["text"])
    text = f"{in_words(old, new)}\n\n{note}" if note.strip() else in_words(old, new)
    item.body |= {"suggestion": {"old": old, "new": new}, "note": note, "text": text}
