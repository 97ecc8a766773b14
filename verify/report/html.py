"""Blocks as HTML that needs no network: a whole page, or a fragment for a notebook."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from verify.document import Block, Heading
from verify.report.plots import as_data_uri

if TYPE_CHECKING:
    from jinja2 import Environment


_PARTS_WORTH_LISTING = range(5, 30)


def as_html_page(title: str, blocks: Sequence[Block]) -> str:
    parts = list(dict.fromkeys(block for block in blocks if isinstance(block, Heading) and block.level == 2))
    contents = parts if len(parts) in _PARTS_WORTH_LISTING else []
    return _templates().get_template("page.html").render(title=title, blocks=blocks, contents=contents)


def as_html_fragment(blocks: Sequence[Block]) -> str:
    return _templates().get_template("blocks.html").render(blocks=blocks, contents=[])


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined
    from latex2mathml.converter import convert

    loader = PackageLoader("verify.report")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    templates.filters["kind"] = lambda block: type(block).__name__
    templates.filters["mathml"] = lambda latex: convert(rf"\displaystyle {latex}")
    templates.filters["image"] = as_data_uri
    templates.filters["typeset"] = _typeset
    return templates


def _typeset(number: str) -> str:
    """SymPy's spelling of a value, with the signs that a book would use."""
    from verify.language.printing import LETTERS

    lettered = re.sub(r"[A-Za-z]+", lambda name: LETTERS.get(name[0], name[0]), number)
    rooted = re.sub(r"\*?sqrt\((\d+)\)", r"√\1", lettered).replace("sqrt(", "√(")
    return re.sub(r"(?<![\w.])-", "−", re.sub(r"\*\*2\b", "²", rooted).replace("**", "^").replace("*", "·"))
