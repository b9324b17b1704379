"""The entry points of rendering."""

from plancanvas.host.budget import OverBudget
from plancanvas.render.allowance import as_document
from plancanvas.render.code import coloured_lines, language_of
from plancanvas.render.document import Block, Document, Rendered
from plancanvas.render.text import lines_attribute, run
from plancanvas.review.source import Part, Source

MAX_CHUNK_LINES = 200


def render_plan(source: Source, previous: Document | None = None) -> Document:
    if source.format == "folder":
        return _render_folder(source, previous)
    if source.format == "text":
        return Document(source, source_blocks(source))
    try:
        if source.format == "html":
            from plancanvas.render.html_plan import render_html_text

            return as_document(len(source.text), lambda: render_html_text(source))
        from plancanvas.render.markdown import render_markdown

        can_build_on = previous and not previous.is_unformatted and previous.source.format == source.format
        return as_document(len(source.text), lambda: render_markdown(source, previous if can_build_on else None))
    except (OverBudget, RecursionError):
        return Document(source, source_blocks(source), is_unformatted=True)


def source_blocks(source: Source, language: str = "") -> list[Block]:
    """The raw lines, cut after blank ones so that an edit changes few blocks."""
    if source.format == "folder":
        return [block for part in source.parts for block in _under_name(part, _lines_of(source, part))]
    blocks: list[Block] = []
    chunk: list[str] = []
    for number, stretches in enumerate(coloured_lines(source.text, language), 1):
        line = len(chunk)
        runs = "".join(run(text, line, column, css) for column, text, css in stretches)
        chunk.append(f'<span class="line" {lines_attribute(line, line)}>{runs}\n</span>')
        if not stretches or len(chunk) == MAX_CHUNK_LINES or number == len(source.lines):
            html = f'<pre class="source" {lines_attribute(0, line)}>{"".join(chunk)}</pre>'
            blocks.append(Block(number - line, number, Rendered.of(html)))
            chunk = []
    return blocks


def name_block(part: Part) -> Block:
    """It can be pointed at, and is what changes when the document is added, removed or renamed."""
    html = f'<header class="document-name" {lines_attribute(0, 0)}>{run(part.path, 0, 1)}</header>'
    return Block(part.offset, part.offset, Rendered.of(html))


def _render_folder(source: Source, previous: Document | None) -> Document:
    earlier = {part.path: member for part, member in previous.members.items()} if previous else {}
    folder = Document(source, [])
    for part in source.parts:
        own, member = source.source_of(part), earlier.get(part.path)
        if member is None or member.source.text != own.text:
            is_plain = part.format == "text"
            member = Document(own, _lines_of(source, part)) if is_plain else render_plan(own, member)
        folder.members[part] = member
        folder.blocks += _under_name(part, member.blocks)
    return folder


def _lines_of(source: Source, part: Part) -> list[Block]:
    return source_blocks(source.source_of(part), language_of(part.path) if part.format == "text" else "")


def _under_name(part: Part, blocks: list[Block]) -> list[Block]:
    return [name_block(part), *(block.shifted(part.offset) for block in blocks)]
