"""The markdown-it rules for Obsidian's callouts, which may have a title or a fold, and for its wiki links."""

import re

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

_CALLOUT = re.compile(r"\[!([A-Za-z][\w-]*)\]([+-]?)[ \t]*(.*)")
_TONES = {
    "tip": "tip hint success check done",
    "important": "important example question help faq",
    "warning": "warning attention",
    "caution": "caution danger error bug failure fail missing",
}
_WIKI_LINK = re.compile(
    r"(?<![!\[])(!?)\[\[((?:[^\W\d_]|#|\d{4}-)[^\[\]|\n*`,<>]{0,200})(?:\|([^\[\]\n]{1,200}))?\]\](?![(\[:])"
)
# TOML tables and C++ attributes also stand in double brackets, but are not links.
_NOT_A_NOTE = re.compile(
    r"[a-z_]+(?:\.(?!md$)[a-z_-]+)+|.*::.*|bin|bench|test|example|package|nodiscard|noreturn|deprecated"
)
_PICTURE = re.compile(r".*\.(?:png|jpe?g|gif|webp|svg)", re.I)


def callout_title(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Parse the first line of a quotation as a title such as `[!tip] Words`, which makes the quotation a callout."""
    quotation = state.tokens[-1] if state.tokens and state.tokens[-1].type == "blockquote_open" else None
    if quotation is None:
        return False
    found = _CALLOUT.fullmatch(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line])
    # `[!a](b)` and `[!a][b]` are links.
    if not found or (found[3].startswith(("(", "[")) and found.start(3) == found.end(1) + 1):
        return False
    tone = next((tone for tone, kinds in _TONES.items() if found[1].lower() in kinds.split()), "note")
    quotation.meta |= {"tone": tone, "folds": bool(found[2])}
    token = state.push("callout_title", "", 0)
    token.map, token.info, token.content, token.meta = [line, line + 1], found[1], found[3].strip(), quotation.meta
    state.line = line + 1
    return True


def wiki_link(state: StateInline, silent: bool) -> bool:
    """Parse `[[note#heading|words]]` as a link, and `![[a.png]]` as a picture."""
    found = _WIKI_LINK.match(state.src, state.pos, state.posMax) if state.src[state.pos] in "![" else None
    if not found or state.linkLevel or found[2].upper() in state.env.get("references", ()):
        return False
    is_picture = bool(found[1] and _PICTURE.fullmatch(found[2]))
    if not is_picture and (found[1] or (not found[3] and _NOT_A_NOTE.fullmatch(found[2]))):
        return False
    note, _, heading = found[2].strip().partition("#")
    address = state.md.normalizeLink(note.replace(":", "%3A") + (f"#{heading.replace(' ', '-')}" if heading else ""))
    if not silent:
        token = state.push("wiki_picture" if is_picture else "wiki_link", "", 0)
        shown_group = 3 if found[3] and not is_picture else 2
        token.content, token.attrs = found[shown_group], {"href": address}
        token.meta = {"words": found.span(shown_group), "end": found.end()}
    state.pos = found.end()
    return True
