"""Builds the Markdown parser for plans: markdown-it, with the rules that differ from its defaults."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, cached_property

from markdown_it import MarkdownIt, rules_inline
from markdown_it.parser_inline import ParserInline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline.state_inline import Scanned, StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

from plancanvas.render import cards, fences, obsidian
from plancanvas.render.literal import literal_markers
from plancanvas.render.long_tables import table_in_pieces

MAX_NESTING = 100

InlineRule = Callable[[StateInline, bool], bool]

# As on GitHub, no space stands inside the dollars. A dollar before a digit, word or bracket is a price or a variable.
_MATHS = re.compile(
    r"\$\$(?P<display>[^$`]{1,4000})\$\$|\$`(?P<quoted>[^`\n]{1,1000})`\$"
    r"|\$(?P<plain>[^\s$`](?:[^$`\n]{0,1000}[^\s$`\\])?)\$(?![A-Za-z0-9_{(\[])"
)
_MDX = re.compile(r"import |export |\{|</?(?:[A-Z]|>)")
_INNER_UNDERSCORES = re.compile(r"(?<=[A-Za-z0-9])_+(?=[A-Za-z0-9])")
_PROSE = re.compile(r"[^\W\d_]{2,}[,.;]? [^\W\d_]{2,}|[^\x00-\u22ff]|^\d[\d,.]*[kKmM]?(/[a-z]{2,}|[-–]\d+$)")


class _InlineState(StateInline):
    @cached_property
    def literal(self) -> frozenset[int]:
        """The offsets of the markers that are text, not Markdown."""
        return literal_markers(self.src)

    def scanDelims(self, start: int, canSplitWord: bool) -> Scanned:
        """Decide whether a run of markers can open or close emphasis.

        CommonMark needs a space outside a `**` that has punctuation inside it, but Chinese and Japanese use no spaces.
        """
        scanned = super().scanDelims(start, canSplitWord)
        # The run may end in a marker that is text, as in `***.py**`.
        marker_length = next((at for at in range(1, scanned.length) if start + at in self.literal), 0)
        if marker_length:
            return Scanned(not start or self.src[start - 1].isspace(), False, marker_length)
        before = self.src[start - 1] if start else " "
        after = self.src[start + scanned.length : min(start + scanned.length + 1, self.posMax)] or " "
        if self.src[start] == "*" and (_is_wide(before) or _is_wide(after)):
            return Scanned(not after.isspace(), not before.isspace(), scanned.length)
        return scanned


class _InlineParser(ParserInline):
    """The stock inline parser, run with `_InlineState`."""

    def parse(self, src: str, md: MarkdownIt, env: EnvType, tokens: list[Token]) -> list[Token]:
        state = _InlineState(src, md, env, tokens)
        self.tokenize(state)
        for rule in self.ruler2.getRules(""):
            rule(state)
        return state.tokens


class _Dialect(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Allow `file:` addresses too. The page never follows one, but asks the daemon what it names."""
        return url.lower().startswith("file:") or super().validateLink(url)

    def normalizeLinkText(self, link: str) -> str:
        """Leave an address as typed, since decoding it could disguise it."""
        return link


@cache
def plan_parser() -> MarkdownIt:
    md = _Dialect(
        "commonmark",
        {
            "maxNesting": MAX_NESTING,
            "alerts": True,
            "strikethrough_single_tilde": True,
            "inline_definitions": True,
            "store_labels": True,
        },
    )
    md.inline = _InlineParser()
    md.enable(["table", "strikethrough"]).use(gfm_autolink_plugin)
    md.use(footnote_plugin, inline=False, move_to_end=False)
    md.block.ruler.before("table", "guard", _too_deep_block)
    interrupted = ["paragraph", "reference", "blockquote", "list"]
    md.block.ruler.after("guard", "callout", obsidian.callout_title)
    md.block.ruler.after("guard", "card", cards.card, {"alt": interrupted})
    md.block.ruler.at("table", table_in_pieces, {"alt": ["paragraph", "reference"]})
    md.block.ruler.at("fence", fences.fence, {"alt": interrupted})
    md.block.ruler.before("fence", "maths", _maths_block)
    md.block.ruler.before("fence", "mdx", _mdx_block)
    md.inline.ruler.before("escape", "maths", _maths_inline)
    md.inline.ruler.after("maths", "literal", _literal_marker)
    md.inline.ruler.before("link", "wiki", obsidian.wiki_link)
    md.inline.ruler.before("emphasis", "underscores", _underscores_in_word)
    md.inline.ruler.at("link", _recording_end(rules_inline.link))
    md.inline.ruler.at("image", _recording_end(rules_inline.image))
    return md


def _is_wide(char: str) -> bool:
    return unicodedata.east_asian_width(char) in "WF" and unicodedata.category(char) != "So"


def _too_deep_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Keep as code each line that markdown-it would drop as too deeply nested."""
    if state.level < MAX_NESTING - 4:
        return False
    token = state.push("code_block", "code", 0)
    token.content = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]] + "\n"
    token.map = [line, line + 1]
    state.line = line + 1
    return True


def _mdx_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Parse an MDX component, expression or import as code, up to the next blank line."""
    if not state.env.get("is_mdx") or not _MDX.match(state.src, state.bMarks[line] + state.tShift[line]):
        return False
    stop = line + 1
    while stop < end and not state.isEmpty(stop) and state.sCount[stop] >= state.blkIndent:
        stop += 1
    token = state.push("code_block", "code", 0)
    token.info, token.map, token.content = "jsx", [line, stop], state.getLines(line, stop, state.blkIndent, True)
    state.line = stop
    return True


def _maths_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Parse the lines between two `$$` lines as a fence of the language `math`."""

    def text_of(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()

    if state.src[state.bMarks[line] + state.tShift[line]] != "$" or text_of(line) != "$$":
        return False
    for last in range(line + 1, end):
        if state.isEmpty(last) or state.sCount[last] < state.blkIndent:
            break
        if text_of(last) == "$$":
            token = state.push("fence", "code", 0)
            token.info, token.map = "math", [line, last + 1]
            token.content = state.getLines(line + 1, last, state.sCount[line], True)
            state.line = last + 1
            return True
    return False


def _maths_inline(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "$":
        return False
    before = state.src[state.pos - 1 : state.pos]
    found = _MATHS.match(state.src, state.pos, state.posMax)
    if not found or not found.lastgroup or (before.isascii() and before.isalnum()):
        return False
    formula = found[found.lastgroup]
    if found.lastgroup != "quoted" and "\\" not in formula and _PROSE.search(formula):
        return False
    if not silent:
        token = state.push("maths", "math", 0)
        token.content, token.markup, token.info = formula, found[0], found.lastgroup
    state.pos = found.end()
    return True


def _literal_marker(state: StateInline, silent: bool) -> bool:
    """Take a marker as text if it is part of a path, a glob or the like."""
    if state.src[state.pos] not in "*_~\\[" or not isinstance(state, _InlineState) or state.pos not in state.literal:
        return False
    if not silent:
        state.pending += state.src[state.pos]
    state.pos += 1
    return True


def _underscores_in_word(state: StateInline, silent: bool) -> bool:
    """Take underscores inside a word as text. As tokens they would cut `first_last@host` in two before it is linked."""
    found = _INNER_UNDERSCORES.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _recording_end(rule: InlineRule) -> InlineRule:
    """Wrap a rule to record where a link's target ends, so that later text is not searched for inside it."""

    def wrapped(state: StateInline, silent: bool) -> bool:
        matched = rule(state, silent)
        if matched and not silent:
            state.tokens[-1].meta["end"] = state.pos
        return matched

    return wrapped
