"""How a number may be written, and its exact value."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.evidence import InputError

MAX_EXPONENT = 9999
MAX_LENGTH = 4000

_EXPONENT = r"(?:[eE][-+]?+[0-9]++)?+"
_PLAIN = rf"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++){_EXPONENT}"
_PLAIN_NUMBER = re.compile(_PLAIN)
_PLAIN_LINES = re.compile(rf"(?:{_PLAIN}\n)*+")
_FRACTION = re.compile(r"[-+]?[0-9]+/0*[1-9][0-9]*")
_SPACES = " '’\u00a0\u202f\u2009"
_OTHER_MARK = {".": ",", ",": "."}
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9][0-9]{{0,2}}([{other}{_SPACES}])[0-9]{{3}}(?:\1[0-9]{{3}})*(?:[{mark}][0-9]*)?")
    for mark, other in _OTHER_MARK.items()
}
_MISSING = {"", "na", "n/a", "nan", "-nan", "<na>", "#n/a", "null", "none", "missing", ".", "?", "-", "--", "–", "—"}
_DOTTED_DATE = re.compile(r"\d\d?\.\d\d?\.\d\d(\d\d)?|\d{4}\.\d\d?\.\d\d?")
_DECORATED = re.compile(rf"(?i)[-+−<>~≤≥($€£¥ ]*(\d[\d.,{_SPACES}]*|[.,]\d+|inf|infinity|∞)[-%$€£¥)* ]*")
# Fractions that are no month or season (3/2024, 2019/20, 01/02), Fortran's 1.5D+02, and complex numbers.
_OTHER_NOTATION = re.compile(
    r"(?!\d\d?/(19|20)\d\d$|(19|20)\d\d/)[-+]?(0|[1-9]\d*)/[1-9]\d*"
    rf"|[-+]?\d*\.\d*[dD][-+]?\d+|\(?{_PLAIN}[-+]{_PLAIN}[ij]\)?"
)


def plain(cell: str, mark: str) -> str | None:
    """`cell` as decimal text with a point and no grouping, or None if it is no number with this decimal mark."""
    text = cell.replace("−", "-")
    if grouped := _GROUPED[mark].fullmatch(text):
        text = text.replace(grouped[1], "")
    if _OTHER_MARK[mark] in text:
        return None
    text = text.replace(mark, ".")
    return text if _PLAIN_NUMBER.fullmatch(text) else None


def plain_cells(cells: list[str], mark: str = ".") -> list[str] | None:
    """`plain` of many cells in one match, which is the reader's fast path; None if any needs more than a new mark."""
    lines = "\n".join(cells) + "\n"
    if mark != ".":
        lines = lines.replace(".", "?").replace(mark, ".")
    if not _PLAIN_LINES.fullmatch(lines) or lines.count("\n") != len(cells):
        return None
    return cells if mark == "." else lines.split()


def is_number(cell: str) -> bool:
    return bool(_PLAIN_NUMBER.fullmatch(cell) or plain(cell, ".") or plain(cell, ","))


def is_fraction(cell: str) -> bool:
    return bool(_FRACTION.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def is_quantity(cell: str) -> bool:
    """A number, or something meant as one, such as `5%` or `<0.1`, which must not be mistaken for a label."""
    if is_number(cell) or _OTHER_NOTATION.fullmatch(cell):
        return True
    return bool(_DECORATED.fullmatch(cell)) and not _DOTTED_DATE.fullmatch(cell)


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_quantity(cell)


def not_a_number(cell: str, mark: str) -> str:
    if plain(cell, "," if mark == "." else "."):
        return f"{cell[:40]!r} does not fit the file's decimal mark {mark!r}"
    return f"{cell[:40]!r} is not a {'finite ' if 'inf' in cell.lower() else ''}number"


def decimal_mark(cells: Iterable[str], point_is_usual: bool, source: str) -> str | None:
    """The decimal mark that the cells show, or None if they hold none. `1,234` alone shows nothing and is refused."""
    votes, doubtful = {".": 0, ",": 0}, []
    for cell in cells:
        if "." in cell or "," in cell:
            marks = [mark for mark in votes if plain(cell, mark)]
            if len(marks) == 1:
                votes[marks[0]] += 1
            elif marks:
                doubtful.append(cell)
            if max(votes.values()) >= 100:
                break
    if any(votes.values()):
        return max(votes, key=votes.__getitem__)
    for cell in doubtful:
        if "," in cell or not point_is_usual:
            raise InputError(
                f"{source}: {cell!r} may be a decimal or a number of thousands, and no other cell tells which; "
                "state the decimal mark (--decimal point or --decimal comma)"
            )
    return "." if doubtful else None


def decimal_parts(text: str) -> tuple[int, int]:
    """The integers (m, e) with `text` = m * 10**e, where 10**e is the last printed unit."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"a number of more than {MAX_LENGTH} characters is past the limit")
    if not _PLAIN_NUMBER.fullmatch(text):
        raise ValueError(f"{text[:40]!r} is not a number")
    digits, _, power = text.lower().partition("e")
    whole, _, decimals = digits.partition(".")
    if power and abs(int(power)) > MAX_EXPONENT:
        raise ValueError(f"the exponent of {text[:40]!r} is past the limit of {MAX_EXPONENT}")
    return int(whole + decimals), int(power or 0) - len(decimals)


def many_decimal_parts(cells: list[str]) -> tuple[NDArray[np.int8], NDArray[Any], NDArray[np.int64]] | None:
    """`decimal_parts` of cells that `plain_cells` has passed: signs, sizes (64-bit or Python integers) and powers.

    None if any cell may be past a limit.
    """
    text = ("\n".join(cells) + "\n").encode()
    # Digits and exponents become separate whole numbers, each ended by a newline or an "e".
    codes = np.frombuffer(text, np.uint8)
    ends = np.flatnonzero((codes == ord("\n")) | (codes > ord("9")))
    lengths = np.diff(ends, prepend=-1) - 1
    if lengths.max() > MAX_LENGTH // 2 - 1:
        return None
    powers, points = np.zeros(len(ends), np.int64), np.flatnonzero(codes == ord("."))
    owners = slice(None) if len(points) == len(ends) else np.searchsorted(ends, points)
    powers[owners] = points + 1 - ends[owners]
    leading = codes[ends - lengths]
    signs = 1 - 2 * (leading == ord("-")).view(np.int8)
    digits = lengths - (leading < ord("."))
    digits[owners] -= 1
    sizes = _whole_numbers(text.translate(bytes.maketrans(b"eE", b"\n\n"), b"+-."), digits)
    if len(ends) == len(cells):
        return signs, sizes, powers
    exponents = np.flatnonzero(codes[ends] > ord("9")) + 1
    if sizes[exponents].max() > MAX_EXPONENT:
        return None
    powers[exponents - 1] += signs[exponents] * sizes[exponents].astype(np.int64)
    return np.delete(signs, exponents), np.delete(sizes, exponents), np.delete(powers, exponents)


def _whole_numbers(lines: bytes, digits: NDArray[np.intp]) -> NDArray[Any]:
    """Lines of that many digits. 64 bits hold any 19, and more where the first are zeros."""
    long = np.flatnonzero(digits > 19)
    starts = (np.cumsum(digits + 1) - digits - 1)[long] if len(long) else long
    codes = np.frombuffer(lines, np.uint8)
    for excess in range(int(digits.max()) - 19):
        kept = digits[long] - 19 > excess
        long, starts = long[kept], starts[kept]
        if (codes[starts + excess] != ord("0")).any():
            return np.array(list(map(int, lines.split())), dtype=object)
    return np.fromstring(lines, np.uint64, sep="\n")


def as_fraction(cell: Any) -> Fraction:
    """The exact value of text, an integer, a fraction, a `Decimal` or a binary float. Otherwise `ValueError`."""
    if isinstance(cell, str | Decimal):
        text = str(cell).strip()
        if is_fraction(text):
            return Fraction(text)
        digits, power = decimal_parts(text)
        return Fraction(digits * 10**power) if power >= 0 else Fraction(digits, 10**-power)
    if isinstance(cell, int | np.integer | np.bool_):
        return Fraction(int(cell))
    try:
        return Fraction(*cell.as_integer_ratio())
    except (OverflowError, ValueError):
        raise ValueError(f"{cell} is not a finite number") from None
    except AttributeError:
        raise ValueError(f"{str(cell)[:40]!r} is not a real number") from None


def last_unit(cell: Any) -> Fraction:
    """The last printed unit of decimal text, 1/100 for `0.80`; zero for a cell that was never rounded to print."""
    if isinstance(cell, str | Decimal) and not is_fraction(text := str(cell).strip()):
        return Fraction(10) ** decimal_parts(text)[1]
    return Fraction(0)
