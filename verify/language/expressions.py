"""An expression's text as a shape-checked tree. Python's `ast` parses it, and nothing is ever executed."""

import ast
import warnings
from collections.abc import Mapping, Sequence
from decimal import Decimal, InvalidOperation

from flint import fmpq

from verify.arithmetic.base import LARGEST_SIZE
from verify.evidence import InputError
from verify.language import habits
from verify.language.nodes import Node, apply, from_size, number
from verify.language.operations import FUNCTIONS, OPERATIONS
from verify.language.signatures import Mismatch
from verify.language.sizes import NOUGHT, ONE, Size
from verify.language.source import MOST_NESTING, Span

_COMPARISONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_NORMS = 'norm(A, 2), norm(A, "fro") or norm(A, "nuc")'
_CALL_ADVICE = {
    "norm": f"a matrix has several norms: write {_NORMS}",
    "cov": "the divisor is T - ddof: write cov(X, 0) or cov(X, 1)",
    "sqrt": "sqrt takes a scalar; the PSD root of a matrix is sqrtm(S)",
    "exp": "exp takes a scalar; the matrix exponential is expm(A)",
    "inv": "inv takes a square matrix; the pseudo-inverse is pinv(A)",
}


def describe(node: Node) -> str:
    if node.shape is None:
        return "a statement"
    rows, columns = (
        f"({size})" if " " in str(size) and not str(size).startswith("min") else size for size in node.shape
    )
    return "a scalar" if node.is_scalar else f"{rows} x {columns}"


def parse_tree(span: Span) -> ast.expr:
    if not span.text:
        raise span.error("an expression is missing here")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(span.text, mode="eval").body
    except SyntaxError as error:
        fallback = (error.offset or len(span.text) + 1) - 1, f"this is not an expression ({error.msg.split(';')[0]})"
        at, message = habits.syntax_habit(span.text) or fallback
        raise span.error(message, at) from None
    except (RecursionError, MemoryError):
        raise span.error(f"the expression nests deeper than the limit of {MOST_NESTING}") from None


class Reader:
    """Reads the expressions of one span, given what its names stand for."""

    def __init__(self, span: Span, names: Mapping[str, Node]) -> None:
        self.span, self.names = span, names
        self._bytes = span.text.encode()
        self._level = 0

    def error(self, tree: ast.expr, message: str) -> InputError:
        return self.span.error(message, len(self._bytes[: tree.col_offset].decode()))

    def read(self, tree: ast.expr) -> Node:
        self._level += 1
        node = self._read(tree) if self._level <= MOST_NESTING else None
        self._level -= 1
        if node is None or node.depth > MOST_NESTING:
            raise self.error(tree, f"the expression nests deeper than the limit of {MOST_NESTING}")
        for size in node.shape or ():
            self.check_size(tree, size)
        return node

    def size(self, tree: ast.expr) -> Size:
        size = self.read(tree).size
        if size is None:
            raise self.error(tree, "this must be a size: an integer, a size's name, or a sum or difference of them")
        self.check_size(tree, size)
        return size

    def check_size(self, tree: ast.expr, size: Size) -> None:
        if any(abs(count) > LARGEST_SIZE for _, count in size.terms):
            raise self.error(tree, f"a size or exponent is over the limit of {LARGEST_SIZE}")

    def _read(self, tree: ast.expr) -> Node:
        match tree:
            case ast.Constant(int() | float() as value) if not isinstance(value, bool):
                return self._number(tree, value)
            case ast.Name(name) if name in self.names:
                return self.names[name]
            case ast.Name("pi"):
                return apply(":pi")
            case ast.Name(name):
                advice = (
                    "the identity is eye(n)" if name == "I" else f"write `let {name}: KIND` or `let {name} = ...` first"
                )
                raise self.error(tree, f"{name} is not declared: {advice}")
            case ast.Attribute(value, "T"):
                A = self.read(value)
                return A if A.op == "number" else self._apply(tree, ":T", [A], "only a matrix has a transpose")
            case ast.Attribute() | ast.Call(ast.Attribute()):
                raise self.error(tree, ".T is the only attribute, and functions have no prefix: inv(A), trace(A)")
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                negated = self._apply(tree, ":-", [self.read(operand)], "only a number or matrix has a sign")
                return negated if isinstance(sign, ast.USub) else negated.args[0]
            case ast.UnaryOp(ast.Not(), operand):
                return self._apply(tree, ":not", [self.read(operand)], "`not` takes a statement")
            case ast.BoolOp(word, values):
                op = ":and" if isinstance(word, ast.And) else ":or"
                return self._apply(tree, op, list(map(self.read, values)), f"`{op[1:]}` joins statements")
            case ast.BinOp(_, ast.Add() | ast.Sub(), _):
                return self._sum(tree)
            case ast.BinOp(left, ast.Pow(), right):
                return self._power(tree, self.read(left), self.read(right))
            case ast.BinOp(left, ast.Mult() | ast.MatMult() | ast.Div(), right):
                return self._product(tree, self.read(left), self.read(right))
            case ast.Compare(left, relations, others) if all(type(each) in _COMPARISONS for each in relations):
                sides = list(map(self.read, [left, *others]))
                signs = [_COMPARISONS[type(each)] for each in relations]
                links = [self._compare(tree, sign, *sides[i : i + 2]) for i, sign in enumerate(signs)]
                return apply(":chain", *links) if len(links) > 1 else links[0]
            case ast.List():
                return self._grid(tree, of_scalars=True)
            case ast.Subscript(value, index):
                return self._index(tree, self.read(value), index.elts if isinstance(index, ast.Tuple) else [index])
            case ast.Call(ast.Name(name), arguments, []):
                return self._call(tree, name, arguments)
        if habit := habits.syntax_habit(self.span.text):
            raise self.span.error(habit[1], habit[0])
        accepted = "numbers, names, + - * / @ ** .T, comparisons, and, or, not, indexing and function calls"
        raise self.error(tree, f"this is not part of the language, which has {accepted}")

    def _apply(self, tree: ast.expr, op: str, args: Sequence[Node], message: str) -> Node:
        try:
            return apply(op, *args)
        except Mismatch:
            raise self.error(tree, f"{message} (here: {' and '.join(map(describe, args[:4]))})") from None

    def _number(self, tree: ast.expr, value: float) -> Node:
        if isinstance(value, int):
            return number(value)
        try:
            written = Decimal(self._bytes[tree.col_offset : tree.end_col_offset].decode())
        except InvalidOperation:
            written = None
        if written is None or abs(written.adjusted()) > LARGEST_SIZE:
            raise self.error(tree, f"a size or exponent is over the limit of {LARGEST_SIZE}")
        return number(fmpq(*written.as_integer_ratio()))

    def _sum(self, tree: ast.expr) -> Node:
        signed, rest = [], tree
        while isinstance(rest, ast.BinOp) and isinstance(rest.op, ast.Add | ast.Sub):
            signed.append((rest.right, isinstance(rest.op, ast.Sub)))
            rest = rest.left
        terms = [self.read(rest)]
        for part, negated in reversed(signed):
            term = self.read(part)
            scalar = term.is_scalar or terms[0].is_scalar
            advice = "write c * eye(n) or c * ones(m, n) to add a scalar" if scalar else "the shapes must agree"
            self._apply(part, ":+", [terms[0], term], f"these cannot be added: {advice}")
            terms.append(apply(":-", term) if negated else term)
        return apply(":+", *terms)

    def _product(self, tree: ast.BinOp, left: Node, right: Node) -> Node:
        if isinstance(tree.op, ast.MatMult):
            advice = "a scalar multiplies with *" if left.is_scalar or right.is_scalar else "the inner sizes must agree"
            return self._apply(tree.right, ":@", [left, right], f"these cannot be multiplied: {advice}")
        if isinstance(tree.op, ast.Div):
            return self._apply(tree.right, ":/", [left, right], "/ divides by a scalar: write A @ inv(B)")
        advice = "* needs a scalar on one side: write A @ B for the matrix product, or hadamard(A, B)"
        return self._apply(tree.right, ":*" if left.is_scalar else ":*right", [left, right], advice)

    def _power(self, tree: ast.BinOp, base: Node, exponent: Node) -> Node:
        if exponent.size is None:
            advice = "a matrix takes integer powers: write sqrtm(S) for the root, or expm(A)"
            return self._apply(tree, ":**real", [base, exponent], advice)
        self.check_size(tree.right, exponent.size)
        inner, combined = base, exponent.size
        while inner.op in (":**", "defined"):  # A power of a power multiplies the exponents.
            inner, combined = inner.args[0], combined * (inner.args[-1].size or ONE) if inner.op == ":**" else combined
            self.check_size(tree.right, combined)
        if exponent.size.constant == 2 and base.op in ('norm:"fro"', "norm:column"):  # It needs no root.
            return apply(":**length" if base.op == "norm:column" else ":**norm", *base.args)
        return self._apply(tree, ":**", [base, exponent], "** takes a scalar or a square matrix; see hadamard(A, A)")

    def _compare(self, tree: ast.expr, sign: str, left: Node, right: Node) -> Node:
        if left.shape is None or right.shape is None:
            advice = "statements are compared with iff(P, Q) or implies(P, Q)"
        elif sign not in ("==", "!="):
            advice = f"{sign} takes scalars: write is_psd(B - A) for the Loewner order, or min(B - A) >= 0 for entries"
        elif left.is_scalar or right.is_scalar:
            advice = "a matrix is not compared with a scalar: write zeros(m, n), c * eye(n) or c * ones(m, n)"
        else:
            advice = "the two sides must have the same shape, and different size names never agree"
        return self._apply(tree, f":{sign}", [left, right], advice)

    def _grid(self, tree: ast.expr, of_scalars: bool) -> Node:
        example = "[[1, 2], [3, 4]], and a vector [1, 2]" if of_scalars else "block([[A, B], [C, D]])"
        lines = tree.elts if isinstance(tree, ast.List) else []
        rows = [line.elts if isinstance(line, ast.List) else [line] for line in lines]
        if not rows or not all(rows) or len({isinstance(line, ast.List) for line in lines}) > 1:
            raise self.error(tree, f"a matrix is written {example}")
        joined = []
        for line, row in zip(lines, rows, strict=True):
            parts = list(map(self.read, row))
            if of_scalars and not all(part.is_scalar for part in parts):
                raise self.error(line, "these entries are not all scalars: join matrices with block([[A, B], [C, D]])")
            joined.append(self._join(line, ":beside", parts, "the blocks of a row must have the same height"))
        return self._join(tree, ":above", joined, "the rows differ in length")

    def _join(self, tree: ast.expr, op: str, parts: Sequence[Node], message: str) -> Node:
        if len(parts) == 1 and parts[0].shape is not None:
            return parts[0]
        half = len(parts) // 2  # By halves, so that a long row is not a deep tree.
        halves = [self._join(tree, op, some, message) for some in (parts[:half], parts[half:])] if half else parts
        return self._apply(tree, op, halves, message)

    def _index(self, tree: ast.expr, A: Node, indices: Sequence[ast.expr]) -> Node:
        if A.shape is None or len(indices) not in (1, 2) or (len(indices) == 1 and ONE not in A.shape):
            raise self.error(tree, "a matrix takes two indices: A[i, j], the row A[i, :] or the column A[:, j]")
        if len(indices) == 1:
            indices = [indices[0], ast.Slice()] if A.shape[1] is ONE else [ast.Slice(), indices[0]]
        bounds = [bound for index, length in zip(indices, A.shape, strict=True) for bound in self._range(index, length)]
        return apply(":slice", A, *map(from_size, bounds))

    def _range(self, index: ast.expr, length: Size) -> tuple[Size, Size]:
        def place(tree: ast.expr) -> Size:
            size = self.size(tree)
            return length + size if (-size).at_least(1) else size

        if not isinstance(index, ast.Slice):
            start = place(index)
            end = start + ONE
        elif index.step is not None:
            raise self.error(index, "a slice has no step: write v[a:b]")
        else:
            start, end = place(index.lower) if index.lower else NOUGHT, place(index.upper) if index.upper else length
        if any((-room).at_least(1) for room in (start, end - start, length - end)):
            raise self.error(index, f"this is out of range for length {length}: indices start at 0, and never clamp")
        return start, end

    def _call(self, tree: ast.expr, name: str, arguments: Sequence[ast.expr]) -> Node:
        if name not in FUNCTIONS:
            raise self.error(tree, habits.unknown_function(name))
        if name == "block":
            return self._grid(arguments[0] if len(arguments) == 1 else tree, of_scalars=False)
        if name == "norm" and len(arguments) == 2:
            key = "norm:" + (
                ast.unparse(arguments[1]).replace("'", '"') if isinstance(arguments[1], ast.Constant) else ""
            )
            if key not in OPERATIONS:
                raise self.error(arguments[1], f"the norms are norm(x) of a vector, {_NORMS}")
            A = self.read(arguments[0])
            return self._apply(
                tree, "norm:column" if A.shape and A.shape[1] is ONE else key, [A], "norm takes a matrix"
            )
        args = list(map(self.read, arguments))
        if name in ("min", "max") and len(args) > 2 and all(arg.is_scalar for arg in args):
            while len(args) > 2:
                args = [*args[2:], apply(f"{name}:two", *args[:2])]
        if name in ("sum", "prod", "diag") and len(args) > 1 and all(arg.is_scalar for arg in args):
            args = [self._join(tree, ":above", args, "")]
        candidates = [op for op in OPERATIONS.values() if op.name == name and not op.text]
        for operation in candidates:
            try:
                return apply(operation.key, *args)
            except Mismatch:
                continue
        usage = " or ".join(usage_of(name, operation.signature.parameters) for operation in candidates)
        given = " and ".join(map(describe, args[:4])) or "nothing"
        raise self.error(tree, f"{_CALL_ADVICE.get(name, f'write {usage}')} (here: {given})")


def usage_of(name: str, parameters: Sequence[tuple[str, str]]) -> str:
    words = {"1,1": "scalar", "truth": "statement"}
    takes = (f"{letter}: {words.get(kind, kind.replace(',', '×'))}" for letter, kind in parameters)
    return f"{name}({', '.join(takes)})"
