"""What to say when a claim is written as in MATLAB, R, NumPy or a textbook."""

import re
from difflib import get_close_matches

from verify.language.operations import FUNCTIONS

_SYNTAX = [
    (r"%\*%", "the matrix product is A @ B"),
    (r"(?<=[\w)\]])(?<!fro)(?<!nuc)'", "the transpose is A.T"),
    (r"\^", "a power is x**2, a transpose A.T and an inverse inv(A)"),
    (r"(?<!\d)\.\*", "the entrywise product is hadamard(A, B)"),
    (r"~=|<>", "write != for 'is not equal to'"),
    (r"==?>|->|<=+>|[⇒⟹→⇔⟺↔]", "write implies(P, Q) or iff(P, Q)"),
    (r"(?<![=!<>])=(?!=)", "an equation is written with ==, and arguments have no names"),
    (r"&", "write 'and'"),
    (r"‖|\|\|.+\|\|", "a norm is written norm(x) or norm(A, 2)"),
    (r"\|", "write abs(x) for an absolute value, and `or` between statements"),
    (r"\\", "write inv(A) @ b to solve a system; LaTeX is not read"),
    (r"√", "write sqrt(x)"),
    (r"[⪰⪯≻≺]", "the Loewner order is is_psd(B - A), or is_pd(B - A)"),
    (r"⊗", "write kron(A, B)"),
    (r"\blambda\b", "lambda is a reserved word: name it lam or λ"),
    (r"\[[^\[\],]*\d +\d", "entries are separated by commas: [[1, 2], [3, 4]]"),
    (r"(?<![\w.])\d++\.?\d*+(?![eE][-+]?\d)(?! *(?:and|or)\b) *[^\W\d]", "a product needs its sign: 2 * x"),
]
_FUNCTIONS = {
    "t": "A.T", "transpose": "A.T", "tr": "trace(A)", "solve": "inv(A) @ b", "inverse": "inv(A)", "ginv": "pinv(A)",
    "crossprod": "A.T @ B", "tcrossprod": "A @ B.T", "dot": "x.T @ y", "outer": "x @ y.T", "ln": "log(x)",
    "identity": "eye(n)", "I": "eye(n)", "tan": "sin(x) / cos(x)", "acos": "pi / 2 - asin(x)", "cor": "corr(X)",
    "mean": "sum(x) / n", "var": "cov(x, ddof)", "cbind": "block([[A, B]])", "rbind": "block([[A], [B]])",
    "c": "[1, 2, 3]", "matrix": "[[1, 2], [3, 4]]", "kronecker": "kron(A, B)",
    **dict.fromkeys(["eig", "eigh", "eigen", "eigvalsh", "spectral"], "eigvals(S), or obtain Q, D from spectral(S)"),
    "svd": "svdvals(A), or obtain U, D, V from svd(A)",
}  # fmt: skip


def syntax_habit(text: str) -> tuple[int, str] | None:
    """The place of the first habit found in an expression that does not parse, and the advice."""
    for pattern, advice in _SYNTAX:
        if found := re.search(pattern, text):
            return found.start(), advice
    return None


def unknown_function(name: str) -> str:
    if name in _FUNCTIONS:
        return f"{name} is not a function here: write {_FUNCTIONS[name]}"
    if near := get_close_matches(name.lower(), FUNCTIONS, 3):
        return f"{name} is not a function; did you mean {' or '.join(near)}?"
    return f"{name} is not a function; these are: {', '.join(FUNCTIONS)}"
