"""A tree as claim text or as LaTeX, from the forms in the table of operations."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import Any

from verify.language.nodes import Node, from_size
from verify.language.operations import OPERATIONS
from verify.language.sizes import NOUGHT, ONE

ATOM = 9
#: A printed form and how tightly it binds.
Printed = tuple[str, int]

_GREEK = """alpha beta gamma delta epsilon zeta eta theta kappa mu nu xi rho sigma tau phi chi psi omega
    Gamma Delta Theta Sigma Phi Psi Omega"""
#: Names that a page shows as one letter.
LETTERS = {"eps": "ε", "lam": "λ", "Lambda": "Λ", "ell": "ℓ"} | {
    name: unicodedata.lookup(f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name}")
    for name in _GREEK.split()
}


class Printer:
    """Prints claim text. Other notations override the forms."""

    brackets = "({})"

    def __call__(self, node: Node, binding: int = 0) -> str:
        text, precedence = self.printed(node)
        return self.brackets.format(text) if precedence < binding else text

    def printed(self, node: Node) -> Printed:
        match node.op:
            case "number":
                return self.number(node.data)
            case "size" | "variable" | "defined" | "obtained":
                return self.name(node.name), ATOM
            case ":+":
                terms = [f"- {self(t.args[0], 6)}" if t.op == ":-" else f"+ {self(t, 6)}" for t in node.args[1:]]
                return " ".join([self(node.args[0], 5), *terms]), 5
            case ":chain":
                first, *others = node.args
                return self(first) + "".join(self(link).removeprefix(self(link.args[0], 5)) for link in others), 4
            case ":slice":
                return self.slice(node)
            case ":beside" | ":above":
                return self.grid([joined(row, ":beside") for row in joined(node, ":above")]), ATOM
        return fill(self.form(node), [lambda binding, arg=arg: self(arg, binding) for arg in node.args])  # type: ignore[misc]

    def form(self, node: Node) -> str:
        return OPERATIONS[node.op].text or f"{OPERATIONS[node.op].name}($*:0, )"

    def name(self, name: str) -> str:
        return name

    def number(self, value: Any) -> Printed:
        numerator, denominator = int(value.p), int(value.q)
        places = next((k for k in range(denominator.bit_length() + 1) if 10**k % denominator == 0), None)
        if places is None:
            return str(value), 6
        digits = str(value.p * 10**places // denominator).rjust(places + 1, "0")
        if places > 12 and abs(numerator) < denominator and len(digits.lstrip("0")) < places - 6:
            return f"{digits.lstrip('0')}e-{places}", ATOM
        return f"{digits[:-places]}.{digits[-places:]}" if places else digits, ATOM

    def slice(self, node: Node) -> Printed:
        A, *bounds = node.args
        ranges = []
        for length, start, end in zip(A.dimensions, bounds[::2], bounds[1::2], strict=True):
            if start.size and end.size is start.size + ONE:
                ranges.append(self(start))
            else:
                ranges.append(
                    f"{'' if start.size is NOUGHT else self(start)}:{'' if end.size is length else self(end)}"
                )
        if A.dimensions[1] is ONE and ranges[1] == "0":
            del ranges[1]
        return f"{self(A, ATOM)}[{', '.join(ranges)}]", ATOM

    def grid(self, rows: list[list[Node]]) -> str:
        of_scalars = all(part.is_scalar for row in rows for part in row)
        if of_scalars and len(rows[0]) == 1:
            return f"[{', '.join(self(row[0]) for row in rows)}]"
        lists = ", ".join(f"[{', '.join(map(self, row))}]" for row in rows)
        return f"[{lists}]" if of_scalars else f"block([{lists}])"


class LatexPrinter(Printer):
    brackets = r"\left({}\right)"

    def form(self, node: Node) -> str:
        if node.op == ":*" and node.args[0].op == "number" and not self._starts_with_digit(node.args[1]):
            return r"6|$0:6\,$1:6"
        if node.op == ":/" and not node.args[0].is_scalar:
            return r"6|\frac{1}{$1}\,$0:6"
        return OPERATIONS[node.op].latex or rf"\mathrm{{{OPERATIONS[node.op].name}}}\left($*:0, \right)"

    @cache  # noqa: B019  There is one such printer. Without this, each level of 2 * (2 * (...)) doubles the work.
    def _starts_with_digit(self, node: Node) -> bool:
        return self(node, 6)[0].isdigit()

    def name(self, name: str) -> str:
        if name.endswith("_hat") and len(name) > 4:
            return rf"\hat{{{self.name(name.removesuffix('_hat'))}}}"
        if name in LETTERS:
            return f"{{{LETTERS[name]}}}"
        if parts := re.fullmatch(r"([^\W\d_]+)_([^\W_]+)|([^\W\d_]+)(\d+)|([A-Z])([a-z]{1,2})", name):
            stem, subscript = filter(None, parts.groups())
            return f"{{{self.name(stem)}}}_{{{self.name(subscript)}}}".join("{}")
        return name if len(name) == 1 and name != "_" else rf"\mathrm{{{name.replace('_', '')}}}"

    def slice(self, node: Node) -> Printed:
        """As a book writes it: a subscript that counts from 1."""
        A, *bounds = node.args
        ranges = []
        for length, start, end in zip(A.dimensions, bounds[::2], bounds[1::2], strict=True):
            first = (start.size or NOUGHT) + ONE
            if length is not ONE:
                span = self(end) if end.size is first else rf"{self(from_size(first))} \ldots {self(end)}"
                ranges.append(r"\bullet" if first is ONE and end.size is length else span)
        return f"{{{self(A, ATOM)}}}_{{{', '.join(ranges) or 1}}}", 8

    def grid(self, rows: list[list[Node]]) -> str:
        """The page's style draws the brackets, which a browser without a mathematics font would not stretch."""
        body = r" \\ ".join(" & ".join(map(self, row)) for row in rows)
        return rf"\begin{{matrix}} {body} \end{{matrix}}"


def joined(node: Node, op: str) -> list[Node]:
    return [part for arg in node.args for part in joined(arg, op)] if node.op == op else [node]


def fill(form: str, arguments: list[Callable[[int], str]]) -> Printed:
    """`$*:3 and ` stands for every argument, with the text up to a closing bracket or the end between them."""
    precedence, form = (int(form[0]), form[2:]) if form[1] == "|" else (ATOM, form)

    def argument(match: re.Match[str]) -> str:
        if match[1]:
            return arguments[int(match[1])](int(match[2] or 0))
        return match[4].join(each(int(match[3])) for each in arguments)

    return re.sub(r"\$(\d)(?::(\d))?|\$\*:(\d)(, |.*$)", argument, form), precedence


as_text = Printer()
as_latex = LatexPrinter()
