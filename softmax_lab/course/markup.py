"""A slide's words as text, {measures} and $formulas$. A formula is a tree of harmless MathML."""

import html
import re
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from softmax_lab.course.slides import Markup

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

# As in pandoc, "$5 to $10" is no formula.
SPECIAL = re.compile(r"\$(?=\S)([^$]*[^\s$])\$(?!\d)|\{([a-z][a-z0-9_]*)\}")
MACROS = re.compile(r"\\(def|(re)?new(command|environment)|DeclareMathOperator)")
TAGS = {
    "math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot", "mstyle",
    "mphantom", "mpadded", "msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable",
    "mtr", "mtd",
}  # fmt: skip
ATTRIBUTES = {
    "display", "displaystyle", "scriptlevel", "mathvariant", "stretchy", "fence", "form", "accent",
    "minsize", "maxsize", "lspace", "rspace", "movablelimits", "linethickness", "width",
}  # fmt: skip


def marked_up(text: str) -> Markup:
    plain, formulas, measures = (SPECIAL.split(text)[i::3] for i in range(3))
    special = [tree_of(f) if f else {"measure": m} for f, m in zip(formulas, measures, strict=True)]
    return [part for pair in zip(plain, [*special, ""], strict=True) for part in pair if part]


def tree_of(latex: str, display: str = "inline") -> Markup:
    from latex2mathml.converter import convert_to_element

    if MACROS.search(latex):
        raise ValueError("a formula cannot define commands")
    try:
        root = convert_to_element(_mended(latex), display=display)
    except Exception as error:  # it has a dozen kinds, with no common base
        raise ValueError(f"the formula “{latex}” cannot be read") from error
    return _tree(root)


def _mended(latex: str) -> str:
    """What the library does not know, or spaces badly."""
    return re.sub(r"\\arg(?![a-z])", r"\\operatorname{arg}", latex.replace(":=", r"\coloneq "))


def _tree(element: "Element") -> list[Any]:
    text = html.unescape(element.text or "")
    if element.tag not in TAGS:
        raise ValueError(f"a formula cannot hold <{element.tag}>")
    if element.tag != "mtext" and re.match(r"\\[a-zA-Z]", text):
        raise ValueError(f"a formula has the unknown command {text}")
    attributes = {name: value for name, value in element.items() if name in ATTRIBUTES}
    children = list(map(_tree, element))
    for before, child in pairwise(children):
        if (before[2], child[2]) == (["="], ["−"]):
            child[1]["form"] = "prefix"  # a sign, not a subtraction
    return [element.tag, attributes, [text] if text else children]
