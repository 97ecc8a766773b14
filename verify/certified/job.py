"""`verify certify`: from a data file to a report."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice
from typing import Any

from verify.certified import limits, streams, summary, theirs
from verify.certified.canonical import cca_of_blocks
from verify.certified.comparison import Comparison, compare
from verify.certified.decompositions import MAX_STREAMED_DIGITS, eigh, svd
from verify.certified.principal import pca
from verify.certified.printing import digits_in
from verify.certified.spectra import Cca, Pca, Spectrum, Svd, Uncertified, exact
from verify.datafiles import Data, Progress, read_chunks, read_matrix
from verify.datafiles.data import gathered
from verify.document import Block, Heading, Text
from verify.evidence import Finding, InputError, Result, Verdict, allowed_seconds
from verify.workers import patience

_METHODS: dict[str, tuple[str, type[Spectrum], tuple[str, ...]]] = {
    "pca": ("principal components", Pca, ("columns", "ddof", "standardize")),
    "svd": ("singular values", Svd, ("columns",)),
    "eigh": ("eigenvalues", Spectrum, ()),
    "cca": ("canonical correlations", Cca, ("x", "y")),
}
# A comparison needs the truth to more digits than the numbers it judges.
_SPARE_DIGITS = 18
# A larger matrix is first compared in float64, which nearly always decides.
_LARGEST_PRECISE = 300 * 300
# A file of several chunks and at most this many columns has its singular values found without holding it.
_WIDEST_STREAMED = 300


def certify(
    method: str,
    data: Any,
    *,
    columns: Sequence[str] | None = None,
    x: Sequence[str] | None = None,
    y: Sequence[str] | None = None,
    ddof: int | None = None,
    standardize: bool = False,
    digits: int | None = None,
    against: Any = None,
    tolerance: float | None = None,
    time_limit: float = math.inf,
    progress: Progress | None = None,
    **reading: Any,
) -> Result:
    """What `verify certify` prints, for a path, data frame or array. `reading` goes to `verify.datafiles`."""
    _check_options(method, {"columns": columns, "x": x, "y": y, "ddof": ddof, "standardize": standardize or None})
    if method == "eigh" and reading.pop("header", None) is not None:
        raise InputError("--header and --no-header do not apply to eigh: a matrix's shape shows its header")
    if tolerance is not None and against is None:
        raise InputError("a tolerance needs a result to compare (--against)")
    limits.check_digits(digits)
    subject, kind, _ = _METHODS[method]
    other = None if against is None else theirs.read(against, kind)
    seen: list[Data] = []
    rows = 0

    def chunks(names: Sequence[str] | None) -> Iterator[Data]:
        nonlocal rows
        rows = 0
        for chunk in read_chunks(data, names, progress=progress, **reading):
            seen[:] = seen or [chunk]
            rows += len(chunk.cells)
            yield chunk

    def solve(working: int | None) -> Spectrum:
        if method == "pca":
            return pca(chunks(columns), 1 if ddof is None else ddof, working, standardize=standardize)
        if method == "cca":
            return cca_of_blocks(streams.blocks([chunks([*(x or ()), *(y or ())])]), len(x or ()), working)
        if method == "svd":
            return _svd(chunks(columns), working, wants_left=other is not None and 1 in other.vectors)
        seen[:] = seen or [read_matrix(data, **reading)]
        return eigh(seen[0], working)

    title = f"Certified {subject} of {_name(data, 'the data')}"
    try:
        with patience(allowed_seconds(time_limit)):
            found, comparison = (solve(digits), None) if other is None else _compared(solve, digits, other, tolerance)
    except (Uncertified, TimeoutError) as failure:
        reason = str(failure) or f"it ran out of time after {time_limit:.3g} s"
        blocks: list[Block] = [Heading(title, 1), Text(f"undecided: {reason}.", "unsure")]
        return Result(title, [Finding("certified", Verdict.UNDECIDED, reason=reason)], blocks)
    first = seen[0]
    rows = rows or len(first.cells)
    parts = [summary.of_spectrum(found, first.columns, digits)]
    if comparison is not None:
        parts.append(summary.of_comparison(comparison, found, _name(against, "the other result")))
        parts[-1].blocks.extend(_hints(found, comparison))
    extra = {"method": method, "rows": rows, "columns": list(first.columns), "digits": digits}
    return Result(
        title,
        [finding for part in parts for finding in part.findings],
        [Heading(title, 1), *_what_was_read(first, rows, found, standardize), *(b for p in parts for b in p.blocks)],
        extra=extra | {key: value for part in parts for key, value in part.extra.items()},
    )


def _svd(chunks: Iterator[Data], digits: int | None, wants_left: bool) -> Svd:
    head = list(islice(chunks, 2))
    rows, columns = sum(len(chunk.cells) for chunk in head), head[0].shape[1]
    # Left vectors too long to be reported are not worth many digits.
    tall = len(head) > 1 or (rows > summary.JSON_ENTRIES and 0 < (digits or 0) <= MAX_STREAMED_DIGITS)
    if tall and columns <= _WIDEST_STREAMED and not wants_left:
        return svd(chain(head, chunks), digits, left=False)
    return svd(gathered(chain(head, chunks)), digits)


def _check_options(method: str, given: dict[str, Any]) -> None:
    if method not in _METHODS:
        raise InputError(f"the method must be one of {', '.join(_METHODS)}, not {method!r}")
    for name, value in given.items():
        if value is not None and name not in _METHODS[method][2]:
            raise InputError(f"--{name} does not apply to {method}")
    if method == "cca" and not (given["x"] and given["y"]):
        raise InputError("cca needs the columns of both blocks, such as --x a,b --y c,d")


def _name(source: Any, otherwise: str) -> str:
    return str(source) if isinstance(source, str | os.PathLike) else otherwise


def _compared(
    solve: Callable[[int | None], Spectrum], digits: int | None, other: theirs.Theirs, tolerance: float | None
) -> tuple[Spectrum, Comparison]:
    def attempt(working: int | None) -> tuple[Spectrum, Comparison]:
        found = solve(working)
        return found, compare(found, other, tolerance)

    pairs = zip(other.values.exact, other.values.rounding, strict=True)
    printed = max([17, *(digits_in(abs(value) / half) for value, half in pairs if half)])
    entries = max([len(other.values.exact) ** 2, *(numbers.exact.size for numbers in other.vectors.values())])
    quick = attempt(None) if digits is None and printed < 20 and entries > _LARGEST_PRECISE else None
    if quick and quick[1].verdict is not Verdict.UNDECIDED:
        return quick
    try:
        return attempt(max(digits or 0, min(printed + _SPARE_DIGITS, limits.MAX_DIGITS)))
    except limits.TooManyDigits:
        return quick or attempt(digits)


def _what_was_read(first: Data, rows: int, found: Spectrum, standardize: bool) -> list[Block]:
    names = ", ".join(first.columns[:12]) + (", ..." if len(first.columns) > 12 else "")
    sentences = [f"{rows:,} rows of {len(first.columns):,} columns ({names if first.named else 'no header'})."]
    if first.mirrored:
        sentences.append("One triangle was given, and is mirrored.")
    if first.texts and type(found) is not Spectrum:
        sentences.append(f"Taken as row labels: column {', '.join(first.texts)}.")
    if first.title:
        sentences.append(f"Taken as a title: {' / '.join(first.title)[:100]!r}.")
    if isinstance(found, Pca):
        sentences.append("Correlation matrix." if standardize else f"Covariance with divisor {rows - found.ddof:,}.")
    return [Text(" ".join(sentences), "faint")]


def _hints(found: Spectrum, comparison: Comparison) -> list[Block]:
    """The usual reasons why right variances are not the ones certified."""
    if not isinstance(found, Pca) or comparison.values[0].verdict is not Verdict.FAIL:
        return []
    given, ours = comparison.given[0], exact(found.values[0])
    other = 0 if found.ddof else 1
    near = Fraction(1, 100 * max(found.count, 10))
    if abs(given * (found.count - other) - ours * (found.count - found.ddof)) <= near * ours * found.count:
        return [Text(f"Their first value fits the divisor {found.count - other}: try --ddof {other}.", "unsure")]
    if abs(given**2 - ours) <= ours / 1000:
        return [Text("Their first value fits a standard deviation, but variances are compared.", "unsure")]
    return []
