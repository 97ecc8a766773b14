"""Relations among values that have one entry for each component."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from verify.tables.analyses.formulas import roots, wilks
from verify.tables.balls import Ball
from verify.tables.consistency.relations import (
    MOST_PAIRED,
    VARIANCES,
    Family,
    Relation,
    Series,
    as_bounds,
    bounded,
    each,
    series_of,
)
from verify.tables.matching.items import Item
from verify.tables.statements import Stated
from verify.tables.words import Role


def spectrum_families(items: Sequence[Item], size: int | None, stated: Stated, method: str) -> Iterator[Family]:
    """Differences, proportions and cumulatives, each with the series printed just before it."""
    values = shares = None
    for series in series_of(items, "c", *VARIANCES, Role.DIFFERENCE, Role.PROPORTION, Role.CUMULATIVE):
        role = series.item.role
        if method == "cca" and Role.WILKS in series.item.roles:
            continue
        # Rows that were matched against their labels may not be components at all.
        is_beside = values is not None and values.item.block is series.item.block and series.item.firm
        if role in VARIANCES:
            values, shares = series, None
            if role in (Role.EIGENVALUE, Role.SD, Role.TOTAL) and method != "cca":
                of_components = stated.says("extraction", "components") or (
                    method == "pca" and "extraction" not in stated.allowed
                )
                is_long = len(series.leading) == (size or _longest_column(items))
                yield from _trace(series, size, is_long and of_components and stated.says("scale", "correlation"))
        elif role is Role.DIFFERENCE and values:
            yield Family("differences", list(_differences(values, series)), is_beside)
        elif role is Role.PROPORTION:
            shares = series
            if values:
                yield Family("proportions", list(_ratios(values, series)), is_beside)
        elif role is Role.CUMULATIVE and shares:
            yield Family("cumulatives", list(_running(shares, series)), shares.item.block is series.item.block)
        if role is Role.CUMULATIVE and values:
            yield Family("cumulatives", list(_cumulative_ratios(values, series)), is_beside)


def _trace(values: Series, size: int | None, certain: bool) -> Iterator[Family]:
    cells = values.leading
    claim = "the eigenvalues of a correlation matrix sum to the number of variables"
    if len(cells) > 1:
        trace = [Relation(claim, cells, lambda x: len(cells) - values.variance(x).sum())]
        leading = as_bounds("the first eigenvalues of a correlation matrix average at least 1", trace)
        yield Family("trace", trace, certain, in_excerpt=None if len(cells) == size else leading)


def _longest_column(items: Sequence[Item]) -> int:
    readings = (item.readings[0] for item in items)
    return max((int(one.index[0].max()) + 1 for one in readings if one.shape.startswith("v")), default=0)


def _differences(values: Series, differences: Series) -> Iterator[Relation]:
    for n, cell in differences.cells.items():
        if n in values.cells and n + 1 in values.cells:
            cells = [values.cells[n], values.cells[n + 1], cell]
            yield Relation("a difference is one value less the next", cells, lambda x: x[0] - x[1] - x[2])


def _ratios(values: Series, shares: Series) -> Iterator[Relation]:
    def residual(x: Ball) -> Ball:
        return values.variance(x[0]) * x[3] - values.variance(x[1]) * x[2]

    both = sorted(values.cells.keys() & shares.cells.keys())
    for m, n in dict.fromkeys([*pairwise(both), *((m, n) for m in both[:2] for n in both if n > m)]):
        cells = [values.cells[m], values.cells[n], shares.cells[m], shares.cells[n]]
        yield Relation("proportions are in the ratio of the variances", cells, residual)


def _scale(part: Series, whole: Series) -> float:
    """One may be in per cent and the other not; compare their first cells."""
    first, second = (abs(series.leading[0].value) for series in (part, whole))
    later = len(part.leading) > 1 < len(whole.leading) and abs(whole.leading[1].value) > 30 * abs(part.leading[1].value)
    return 100.0 if second > 30 * first and later and whole.leading[1].value > 1.5 else 1.0


def _running(shares: Series, sums: Series) -> Iterator[Relation]:
    parts, totals = shares.leading, sums.leading
    scale = _scale(shares, sums) if parts and totals else 1.0
    claim = "a cumulative is the one before it plus a proportion"
    for n in range(min(len(parts), len(totals))):
        cells = [totals[n], parts[n], *totals[max(n - 1, 0) : n]]
        yield Relation(claim, cells, lambda x: x[0] - x[1] * scale - x[2:].sum())
        if n:
            cells = [totals[n], *parts[: n + 1]]
            yield Relation("a cumulative is the sum of the proportions", cells, lambda x: x[0] - x[1:].sum() * scale)


def _cumulative_ratios(values: Series, sums: Series) -> Iterator[Relation]:
    def residual(x: Ball) -> Ball:
        return x[0] * values.variance(x[2:]).sum() - x[1] * values.variance(x[2:-1]).sum()

    for n in range(1, min(len(values.leading), len(sums.leading))):
        cells = [*sums.leading[n - 1 : n + 1], *values.leading[: n + 1]]
        yield Relation("cumulatives are in the ratio of the summed variances", cells, residual)


def canonical_families(items: Sequence[Item]) -> Iterator[Family]:
    """Roots and test statistics, from the canonical correlations."""
    found = series_of(items, "c", Role.CORRELATION)
    if not found:
        return
    correlations = found[0].leading
    yield bounded("a correlation is at most 1", [[cell] for cell in correlations])
    signs = each("a canonical correlation is positive", [[cell] for cell in correlations], lambda x: x[0] * -1, True)
    yield Family("signs", signs, certain=True, has_rivals=True, unless="one variate of a pair was reversed")
    # For each role its meanings, from a correlation and those after it.
    formulas: dict[Role | None, list[Callable[[Ball], Ball]]] = {
        Role.CORRELATION: [lambda r: r[0].squared()],
        Role.EIGENVALUE: [lambda r: roots(r[0]), lambda r: r[0].squared()],
        Role.ROY: [lambda r: roots(r[0]), lambda r: r[0].squared()],
        Role.WILKS: [lambda r: wilks(r)[0]],
        Role.PILLAI: [lambda r: r.squared().sum()],
        Role.HOTELLING: [lambda r: roots(r).sum()],
    }
    derived = [series for series in series_of(items, "c", *filter(None, formulas)) if series.item is not found[0].item]
    tests: list[Relation] = []
    own: list[Relation] = []
    for series in derived if len(correlations) <= MOST_PAIRED else []:
        claim = f"{series.item.label or series.item.role} follows from the canonical correlations"
        groups = [[cell, *correlations[n:]] for n, cell in series.cells.items() if n < len(correlations)]
        meanings = [
            (role, each(claim, groups, partial(_follows, formula)))
            for role in series.item.roles
            for formula in formulas[role]
        ]
        role, best = min(meanings, key=lambda meaning: sum(map(_distance, meaning[1])))
        if role is Role.CORRELATION:
            yield Family("squares", best)
        elif role is Role.EIGENVALUE and Role.WILKS in series.item.roles:
            yield Family("lambdas", best)  # Wilks' may only look like a root, if correlations are left out.
        else:
            (own if role in (Role.EIGENVALUE, Role.ROY) else tests).extend(best)
    # The statistics hold only if every correlation is printed, which one of them must show; a root cannot.
    yield Family("test statistics", tests)
    yield Family("roots", own, given=["test statistics"])


def _distance(relation: Relation) -> float:
    return min(float(np.abs(relation.residual(Ball.around([cell.value for cell in relation.cells])).middle)), 1)


def _follows(formula: Callable[[Ball], Ball], x: Ball) -> Ball:
    return x[0] - formula(x[1:])
