"""The largest jobs that are taken on. Each is checked before the work starts."""

import numpy as np

from verify.datafiles.data import MAX_OBJECTS
from verify.evidence import InputError

MAX_ORDER = 5000
MAX_ENTRIES = 100_000_000
MAX_VARIABLES = 2000
MAX_DIGITS = 1000
#: The limit on entries times digits, which count as at least `_LEAST_DIGITS`.
MAX_WORK = 50_000_000
_LEAST_DIGITS = 30


class TooManyDigits(InputError):
    """The matrix is too large for that many digits."""


def check_digits(digits: int | None, rows: int = 1, columns: int = 1) -> None:
    if digits is None:
        return
    if isinstance(digits, bool) or not isinstance(digits, int | np.integer) or not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {MAX_DIGITS}, not {digits!r}")
    if rows * columns * max(int(digits), _LEAST_DIGITS) > MAX_WORK:
        raise TooManyDigits(
            f"{rows} x {columns} entries to {digits} digits are past the limit: "
            f"entries times digits (counted as at least {_LEAST_DIGITS}) may be {MAX_WORK:,}"
        )


def check_matrix(rows: int, columns: int, digits: int | None, binary: bool) -> None:
    """For a matrix that is held whole. Entries that are not `binary` floats take far more room."""
    most = MAX_ENTRIES if binary else MAX_OBJECTS
    if min(rows, columns) > MAX_ORDER or rows * columns > most:
        raise InputError(f"a {rows} x {columns} matrix is past the limit of {MAX_ORDER:,} values and {most:,} entries")
    check_digits(digits, rows, columns)


def check_variables(count: int, digits: int | None = None) -> None:
    """For data of which only the moments are held."""
    if count > MAX_VARIABLES:
        raise InputError(f"{count} variables are past the limit of {MAX_VARIABLES:,} for a covariance matrix")
    check_digits(digits, count, count)
