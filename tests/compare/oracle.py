"""What a plan means according to cmark-gfm and PyYAML, which share no code with the product."""

import re

import cmarkgfm
import yaml
from cmarkgfm.cmark import Options

# An option of cmark-gfm that the binding has no name for.
_FULL_INFO_STRING = 1 << 16
_OPTIONS = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_SOURCEPOS | _FULL_INFO_STRING
_FRONT_MATTER = re.compile(r"---\n(.*?\n)---\n", re.S)
_LEAF = re.compile(r'<(p|h\d|pre|tr|li)\b[^>]*?data-sourcepos="(\d+):\d+-(\d+):(\d+)"')
_PLACES_NUMBERS_AND_TICKS = re.compile(r' (?:data-sourcepos|start|checked)="[^"]*"')
_BLOCK_TAG = re.compile(r" ?(</?(?:p|li|[uo]l|blockquote|h\d|table|t[rdh]|thead|tbody)\b[^>]*>) ?")


def split(text):
    """The front matter, and the rest on the same lines as before."""
    found = _FRONT_MATTER.match(text)
    return (found[1], "\n" * found[0].count("\n") + text[found.end() :]) if found else ("", text)


def _html(body):
    return cmarkgfm.markdown_to_html_with_extensions(body, _OPTIONS, ["table", "strikethrough", "autolink", "tasklist"])


def meaning(text):
    """That of the front matter, which is None if it is not YAML, and that of the rest."""
    head, body = split(text)
    try:
        data = yaml.load(head, yaml.BaseLoader)
    except yaml.YAMLError:
        data = None
    for todo in data.get("todos", []) if isinstance(data, dict) else []:
        if isinstance(todo, dict) and todo.get("status") in ("pending", "in_progress", "completed"):
            todo["status"] = "any tick"
        if isinstance(todo, dict):
            # The order of keys counts, as the page shows it, but a task's words come first wherever they were typed.
            todo["content"] = todo.pop("content", None)
    parts = re.split(r"(<pre.*?</pre>|<code>.*?</code>)", _PLACES_NUMBERS_AND_TICKS.sub("", _html(body)), flags=re.S)
    # A blank line between items only wraps their text in paragraphs.
    parts[::2] = [_BLOCK_TAG.sub(r"\1", re.sub(r"[ \t\n]+", " ", part)).replace("</p>", "") for part in parts[::2]]
    whole = re.sub(r"(<li>(?:<input[^>]*>)?) ?<p>", r"\1", "".join(parts))
    return None if data is None and head else repr(data), re.sub(
        r" ?(<input[^>]*>|<pre.*?</pre>) ?", r"\1", whole, flags=re.S
    ).strip()


def kinds_of_lines(text):
    """For each line, from 0, the innermost block that it is in. Definitions and raw HTML are in none."""
    head, body = split(text)
    kinds = dict.fromkeys(range(1, head.count("\n") + 1), "yaml")
    for tag, first, last, column in _LEAF.findall(_html(body)):
        end = int(first) if tag == "li" else int(last) - (column == "0")
        kinds |= dict.fromkeys(range(int(first) - 1, end), "h" if tag[0] == "h" else tag)
    return kinds
