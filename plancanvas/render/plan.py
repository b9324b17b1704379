"""The entry points of rendering: a plan of any format becomes a `Document`."""

from plancanvas.host.budget import OverBudget
from plancanvas.render.allowance import as_document
from plancanvas.render.code import coloured_lines, language_of
from plancanvas.render.document import Block, Document, Rendered
from plancanvas.render.html_plan import render_html_text
from plancanvas.render.text import lines_attribute, run
from plancanvas.review.source import Part, Source

MAX_CHUNK_LINES = 200


def render_plan(source: Source, previous: Document | None = None) -> Document:
    """Render the plan, reusing what is unchanged since `previous`. A plan past its budget becomes raw lines."""
    if source.format == "folder":
        return _render_folder(source, previous)
    if source.format == "text":
        return Document(source, source_blocks(source))
    try:
        if source.format == "html":
            return as_document(len(source.text), lambda: render_html_text(source))
        # Imported here to keep markdown-it out of a process that renders no Markdown.
        from plancanvas.render.markdown import render_markdown

        can_build_on = previous and not previous.is_unformatted and previous.source.format == source.format
        return as_document(len(source.text), lambda: render_markdown(source, previous if can_build_on else None))
    except (OverBudget, RecursionError):
        return Document(source, source_blocks(source), is_unformatted=True)


def source_blocks(source: Source, language: str = "") -> list[Block]:
    """Return the raw lines as blocks. A block ends at each blank line, so that an edit changes few of them."""
    if source.format == "folder":
        return [block for part in source.parts for block in _under_name(part, _source_blocks_of(source, part))]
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
    """Return the block with a document's name. It can be commented on, and shows an addition, removal or rename."""
    html = f'<header class="document-name" {lines_attribute(0, 0)}>{run(part.path, 0, 1)}</header>'
    return Block(part.offset, part.offset, Rendered.of(html))


def _render_folder(source: Source, previous: Document | None) -> Document:
    earlier = {part.path: member for part, member in previous.members.items()} if previous else {}
    folder = Document(source, [])
    for part in source.parts:
        own_source, member = source.source_of(part), earlier.get(part.path)
        if member is None or member.source.text != own_source.text:
            is_plain = part.format == "text"
            member = (
                Document(own_source, _source_blocks_of(source, part)) if is_plain else render_plan(own_source, member)
            )
        folder.members[part] = member
        folder.blocks += _under_name(part, member.blocks)
    return folder


def _source_blocks_of(source: Source, part: Part) -> list[Block]:
    return source_blocks(source.source_of(part), language_of(part.path) if part.format == "text" else "")


def _under_name(part: Part, blocks: list[Block]) -> list[Block]:
    """Return a document's name and then its blocks, moved to their lines in the folder's text."""
    return [name_block(part), *(block.shifted(part.offset) for block in blocks)]
