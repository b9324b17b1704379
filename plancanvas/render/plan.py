"""The entry points of rendering."""

from plancanvas.render.document import Block, Deadline, Document, Rendered, TooSlow
from plancanvas.render.text import lines_attribute, run
from plancanvas.review.source import Source

MAX_CHUNK_LINES = 200


def render_plan(source: Source, previous: Document | None = None, deadline: Deadline | None = None) -> Document:
    deadline = deadline or Deadline()
    try:
        if source.format == "html":
            from plancanvas.render.html_plan import render_html_text

            return render_html_text(source, deadline)
        from plancanvas.render.markdown import render_markdown

        return render_markdown(source, None if previous and previous.notice else previous, deadline)
    except (TooSlow, RecursionError):
        notice = "This plan is too intricate to format, so its source is shown. Nothing is left out."
        return Document(source, source_blocks(source), notice=notice)


def source_blocks(source: Source) -> list[Block]:
    """The raw lines, cut after blank ones so that an edit changes few blocks."""
    blocks: list[Block] = []
    chunk: list[str] = []
    for number, text in enumerate(source.lines, 1):
        line = len(chunk)
        chunk.append(f'<span class="line" {lines_attribute(line, line)}>{run(text, line, 0)}\n</span>')
        if not text or len(chunk) == MAX_CHUNK_LINES or number == len(source.lines):
            html = f'<pre class="source" {lines_attribute(0, line)}>{"".join(chunk)}</pre>'
            blocks.append(Block(number - line, number, Rendered.of(html)))
            chunk = []
    return blocks
