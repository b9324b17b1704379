"""Converts TeX to MathML, but only if the formula then shows every word of its source."""

import re
import unicodedata
from functools import lru_cache
from html import unescape

from plancanvas.render.text import has_hidden

MAX_FORMULA_CHARS = 4_000
_TAGS = {"math", "menclose", "mfrac", "mi", "mn", "mo", "mover", "mpadded", "mroot", "mrow", "mspace", "msqrt"}
_TAGS |= {"mstyle", "msub", "msubsup", "msup", "mtable", "mtd", "mtext", "mtr", "munder", "munderover"}
_ATTRIBUTES = {"accent", "columnalign", "display", "displaystyle", "fence", "form", "linethickness"}
_ATTRIBUTES |= {"mathvariant", "movablelimits", "stretchy"}
# A macro can expand without bound, and a phantom hides its argument.
_REFUSED = re.compile(r"\\(?:[a-z]*phantom|[a-z]*def|(?:re)?new[a-z]+|let|Declare\w+)(?![a-zA-Z])")
_NOT_PRINTED = re.compile(r"\\begin\{array\}\{[lcr|]+\}|\\(?:begin|end)\{\w+\*?\}|\\[A-Za-z]+")


@lru_cache(maxsize=256)
def mathml(formula: str, display: bool) -> str | None:
    """Return the formula as sanitised MathML, or None if it must be shown as typed."""
    if len(formula) > MAX_FORMULA_CHARS or _REFUSED.search(formula) or has_hidden(formula):
        return None
    # These libraries are slow to import, and few plans have a formula.
    import nh3
    from latex2mathml.converter import convert

    try:
        converted = convert(formula, display="block" if display else "inline")
    except Exception:  # latex2mathml has a dozen error classes with no common base.
        return None
    html = nh3.clean(converted, tags=_TAGS, attributes={"*": _ATTRIBUTES})
    printed = unicodedata.normalize("NFKC", unescape(re.sub(r"<[^>]*>", "", html)))
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", _NOT_PRINTED.sub(" ", formula)))
    return html if printed.strip() and all(word in printed for word in words) else None
