"""Renders front matter as a metadata panel. Agents often write invalid YAML, so it is read line by line, not parsed."""

import re
from itertools import pairwise

from plancanvas.render.blocks import task_box
from plancanvas.render.document import Rendered
from plancanvas.render.text import lines_attribute, run, stand_in
from plancanvas.render.yaml_nesting import nestings
from plancanvas.review.tasks import Task, is_progress_status, state_of_status

_KEY = re.compile(r"""(["']?\w[\w .\-/]{0,60}["']?):(?:\s+|$)""")
_STRUCTURED = re.compile(rf"{_KEY.pattern}|[\s#]|- |$")
_HEADING = re.compile(r"#{1,6} ")
_TODO_FIELD = re.compile(r"\s*(?:- +)?(?:(\w+):(?:\s+|$))?")


def front_matter_length(lines: list[str]) -> int:
    """Return the number of lines that the front matter takes, its two rules included, or 0 if there is none."""
    if lines[0].rstrip() != "---":
        return 0
    end = next((index for index in range(1, len(lines)) if lines[index].rstrip() in ("---", "...")), 0)
    inner = lines[1:end]
    if not any(map(_KEY.match, inner)) or not end:
        return 0
    # A whole plan may stand between two rules, and is then not front matter.
    has_headings = any(_HEADING.match(line) and not after.strip() for line, after in pairwise(inner))
    if has_headings and not any(line.strip() for line in lines[end + 1 :]):
        return 0
    return end + 1 if _KEY.match(inner[0]) or all(map(_STRUCTURED.match, inner)) else 0


def declared_title(lines: list[str]) -> str:
    """Return the value of the first `title` or `name` key, or ''."""
    keys = (key for key in map(_KEY.match, lines) if key and key[1] in ("title", "name"))
    return next((key.string[key.end() :].strip(" \"'") for key in keys), "")


def render_front_matter(lines: list[str]) -> Rendered:
    end = len(lines) - 1
    starts = [line for line in range(1, end) if line == 1 or _KEY.match(lines[line]) or lines[line][:1] == "#"]
    tasks: list[Task] = []
    nesting = nestings(lines)
    rows = []
    for start, stop in pairwise([*starts, end]):
        key = _KEY.match(lines[start])
        if key and key[1] == "todos" and key.end() == len(lines[start]) and _starts_item(lines[start + 1]):
            value = _todos(lines, range(start + 1, stop), nesting, tasks)
        else:
            column = key.end() if key else 0
            rest = (_nested_line(lines[line], line, nesting[line]) for line in range(start + 1, stop))
            value = "\n".join([run(lines[start][column:], start, column), *rest]).strip("\n")
        name = run(key[1], start, 0) if key else ""
        rows.append(f"<div {lines_attribute(start, stop - 1)}><dt>{name}</dt><dd>{value}</dd></div>")
    return Rendered.of(f'<dl class="metadata" {lines_attribute(0, end)}>{"".join(rows)}</dl>', tasks=tuple(tasks))


def _nested_line(text: str, line: int, nesting: str | None) -> str:
    """Write a line whose indentation is compared by the nesting that it means, not by its width."""
    if nesting is None:
        return run(text, line, 0)
    indent = len(text) - len(text.lstrip())
    return stand_in(text[:indent], line, 0, indent, nesting) + run(text[indent:], line, indent)


def _starts_item(line: str) -> bool:
    return line.lstrip().startswith("- ")


def _todos(lines: list[str], line_numbers: range, nesting: list[str | None], tasks: list[Task]) -> str:
    """Write the `todos` of a Cursor plan as a task list, and append each task to `tasks`."""
    opening = lines[line_numbers[0]][: lines[line_numbers[0]].index("-") + 2]
    starts = [line for line in line_numbers if lines[line].startswith(opening)]
    items = []
    for start, stop in pairwise([*starts, line_numbers.stop]):
        task, field = Task(start, "todo"), "content"
        words: list[str] = []
        details: list[str] = []
        for line in range(start, stop):
            found = _TODO_FIELD.match(lines[line])
            assert found
            field, value = found[1] or field, lines[line][found.end() :]
            if found[1] == "status":
                task = Task(line, state_of_status(value))
            label = run(lines[line][found.start(1) : found.end()], line, found.start(1), "field") if found[1] else ""
            is_tick = found[1] == "status" and is_progress_status(value)
            shown = stand_in(value, line, found.end(), len(value), "") if is_tick else run(value, line, found.end())
            if field == "content":
                words.append(label + shown)
            elif lines[line].strip():
                indent = found.start(1) if found[1] else found.end()
                depth = nesting[line]
                if depth is None:
                    # The line continues a wrapped value.
                    gap = stand_in(" ", line, 0, indent)
                else:
                    separator = " · " if details else ""
                    gap = stand_in(separator, line, 0, indent, means=depth + separator)
                details.append(gap + label + shown)
        tasks.append(task)
        items.append(
            f'<li class="task {task.state}" {lines_attribute(start, stop - 1)}>{task_box(task.state)}'
            f"{' '.join(words)} <small>{''.join(details)}</small></li>"
        )
    return f"<ul>{''.join(items)}</ul>"
