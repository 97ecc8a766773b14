"""Relations among loadings and what is derived from them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, product

import numpy as np

from verify.methods.factoring import LEAST_UNIQUENESS
from verify.tables.balls import Ball
from verify.tables.consistency.relations import (
    MOST_PAIRED,
    VARIANCES,
    Family,
    Grid,
    Relation,
    as_bounds,
    bounded,
    each,
    grid_of,
    series_of,
)
from verify.tables.matching.items import Item
from verify.tables.paste import Cell
from verify.tables.statements import Stated
from verify.tables.words import Role


def loadings_families(items: Sequence[Item], size: int | None, stated: Stated) -> Iterator[Family]:
    correlations = [grid for item in items if item.role is Role.PHI and (grid := grid_of(item, "cc"))]
    for item in items:
        if item.role in (Role.LOADINGS, Role.VECTORS, None) and (grid := grid_of(item, "vc")):
            loadings = _Loadings(item, grid, items, stated, correlations)
            families = [*loadings.columns_families(size), *loadings.rows_families(size), *loadings.ranges()]
            tag = f" {item.block.line}"
            yield from (replace(one, name=one.name + tag, given=[name + tag for name in one.given]) for one in families)
    for common, unique in product(series_of(items, "v", Role.COMMUNALITY), series_of(items, "v", Role.UNIQUENESS)):
        pairs = [[cell, unique.cells[i]] for i, cell in common.cells.items() if i in unique.cells]
        yield Family("complements", each("a communality and a uniqueness sum to 1", pairs, lambda x: x.sum() - 1))


class _Loadings:
    def __init__(
        self, item: Item, grid: Grid, items: Sequence[Item], stated: Stated, correlations: Sequence[Grid]
    ) -> None:
        self.item, self.grid, self.items, self.stated, self.correlations = item, grid, items, stated, correlations
        variables, components = (sorted({place[side] for place in grid}) for side in (0, 1))
        is_whole = len(grid) == len(variables) * len(components)
        self.columns = {j: [grid[i, j] for i in variables] for j in components if is_whole}
        self.rows = {i: [grid[i, j] for j in components] for i in variables if is_whole}
        # SPSS keeps this title for unrotated loadings, but authors also put it over the only matrix that they show.
        is_titled = any(line.rstrip("a") == "Component Matrix" for line in item.block.title[-2:])
        self.by_spss = is_titled and (not stated.rotations or any(other.rotated for other in items))
        self.unrotated = self.by_spss or not (item.rotated or correlations or stated.rotations)
        self.oblique = not self.unrotated and bool(correlations or stated.may_be_oblique)

    def _has_every_row(self, size: int | None) -> bool:
        """The number of variables shows in a longer list of eigenvalues, or as the total that shares are taken of."""
        count = len(self.rows)
        if size:
            return size == count
        lengths = [len(values.cells) for values in series_of(self.items, "c", *VARIANCES)]
        is_listed = count in lengths and count > len(self.columns) and not self._shares_fall_short(count)
        return is_listed or self._total_counts_rows(within=0.5)

    def _total_counts_rows(self, within: float) -> bool:
        """Whether the total that shares are taken of is the number of rows, and known that closely."""
        spectra = series_of(self.items, "c", *VARIANCES)
        for shares in (one for one in series_of(self.items, "c", Role.PROPORTION, Role.CUMULATIVE) if one.leading):
            beside = [one for one in spectra if one.item.block is shares.item.block]
            for values in (one for one in beside or spectra if one.leading):
                value, share = (Ball.around(one.leading[0].value, one.leading[0].unit / 2) for one in (values, shares))
                totals = values.variance(value) / share * np.array([1, 100])
                if ((np.abs(totals.middle - len(self.rows)) <= totals.radius) & (totals.radius < within)).any():
                    return True
        return False

    def _shares_fall_short(self, count: int) -> bool:
        sums = (series.leading for series in series_of(self.items, "c", Role.CUMULATIVE))
        return any(len(one) == count and one[-1].value not in (1, 100) for one in sums)

    def _has_every_column(self) -> bool:
        """The number of factors is stated, or a cumulative share of them ends at the whole."""
        count = len(self.columns)
        sums = (series.leading for series in series_of(self.items, "c", Role.CUMULATIVE))
        return self.stated.factors == count or any(len(one) == count and one[-1].value in (1, 100) for one in sums)

    def columns_families(self, size: int | None) -> Iterator[Family]:
        """Lengths and angles of the columns."""
        whole = self._has_every_row(size)
        principal = self.unrotated and self.stated.allowed.get("extraction", set()) <= {"components", "axes"}

        def if_cut(lengths: Sequence[Relation], orthogonal: bool) -> list[Relation] | None:
            bounds = as_bounds("a column's sum of squares is at most its variance", lengths)
            for first, second in combinations(lengths[:MOST_PAIRED], 2) if orthogonal else ():
                residual = partial(_beyond_missing_rows, first.residual, len(self.rows))
                bounds.append(Relation("two columns are orthogonal", [*first.cells, *second.cells], residual, True))
            return None if whole else bounds

        lengths = each("an eigenvector has length 1", self.columns.values(), _above_one)
        named = self.item.role is Role.VECTORS
        rivals = not named and (not self.unrotated or self._has_lone_variables)
        yield Family("unit length", lengths, has_rivals=rivals, is_likely=named, in_excerpt=if_cut(lengths, principal))
        for series in series_of(self.items, "c", *VARIANCES):
            pairs = [[cell, *self.columns[j]] for j, cell in series.cells.items() if j in self.columns]
            sums = each("a column's sum of squares is its variance", pairs, partial(_surplus, series.variance))
            # Authors head any factor's sum of squares "Eigenvalue"; a longer list is surely a spectrum.
            is_spectrum = len(series.cells) > len(self.columns) or self.by_spss or "extraction" in self.stated.allowed
            are_eigenvalues = series.item.role is not Role.SS and self.unrotated and is_spectrum
            name = "eigenvalues" if are_eigenvalues else "sums of squares"
            bounds = if_cut(sums, principal and are_eigenvalues)
            is_apart = series.item.block is not self.item.block and series.item.role is not Role.SS
            may_be_unrotated = is_apart and not self.unrotated and not series.item.rotated
            yield Family(name, sums, has_rivals=self.oblique or may_be_unrotated, in_excerpt=bounds)
        pairs = [first + second for first, second in combinations(list(self.columns.values())[:MOST_PAIRED], 2)]
        certain = self.by_spss and "Rescaled" not in " ".join(self.item.block.title)
        angles = each("two columns are orthogonal", pairs, _dot)
        given = ["unit length", "eigenvalues"] * principal
        is_stated = self.stated.says("scale", "correlation") and self.stated.says("rotation", "none")
        unless = "it is rotated or rescaled" if certain and not is_stated else ""
        rivals = not self.unrotated  # Simple structure makes rotated columns nearly orthogonal.
        yield Family("orthogonality", angles, certain, given, rivals, in_excerpt=None if whole else (), unless=unless)

    @property
    def _has_lone_variables(self) -> bool:
        """A rotated factor of one variable has a length near 1 too."""
        return sum(max(abs(cell.value) for cell in column) > 0.9 for column in self.columns.values()) > 1

    def rows_families(self, size: int | None) -> Iterator[Family]:
        whole = self._has_every_column()
        if len(self.columns) == len(self.rows):
            lengths = each("a row of a full set of components has length 1", self.rows.values(), _above_one)
            is_full = self._has_every_row(size)  # A cumulative share of 1.00 may hide components of little variance.
            bounds = as_bounds("a row of eigenvectors has length at most 1", lengths)
            rivals = self._has_lone_variables
            yield Family("unit rows", lengths, False, ["unit length"], rivals, in_excerpt=None if is_full else bounds)
        pairs = list(combinations(self.columns, 2))
        phis = [[phi.get((j, k)) or phi.get((k, j)) for j, k in pairs] for phi in self.correlations]
        betweens = [[cell for cell in phi if cell] for phi in phis if all(phi)]
        betweens += [] if self.oblique else [[]]
        for series, between in product(series_of(self.items, "v", Role.COMMUNALITY, Role.UNIQUENESS), betweens):
            # A uniqueness that an optimiser held at its bound is not what the loadings leave.
            free = {i: cell for i, cell in series.cells.items() if cell.value != LEAST_UNIQUENESS}
            rows = [[cell, *self.rows[i], *between] for i, cell in free.items() if i in self.rows]
            residual = partial(_communality, len(self.columns), series.item.role is Role.UNIQUENESS)
            sums = each("a communality is its row's sum of squares", rows, residual)
            bounds = as_bounds("a row's sum of squares is at most its communality", sums)
            yield Family("communalities", sums, in_excerpt=None if whole or between else bounds)
        beside = [other for other in self.items if other.block is self.item.block]
        for series in series_of(beside, "v", Role.COMPLEXITY):
            rows = [[cell, *self.rows[i]] for i, cell in series.cells.items() if i in self.rows]
            relations = each("a complexity follows from its row", rows, _complexity)
            yield Family("complexity", relations, in_excerpt=None if whole else ())
        structures = [grid for item in self.items if item.role is Role.STRUCTURE and (grid := grid_of(item, "vc"))]
        for structure, phi in product(structures, self.correlations):
            claim = "the structure is the pattern times the factors' correlations"
            yield Family("structure", each(claim, self._products(structure, phi), _structure))

    def _products(self, structure: Grid, phi: Grid) -> Iterator[list[Cell]]:
        for (i, j), cell in structure.items():
            others = [k for k in self.columns if k != j]
            terms = [self.grid.get((i, k)) for k in (j, *others)] + [phi.get((k, j)) or phi.get((j, k)) for k in others]
            if all(terms):
                yield [cell, *(term for term in terms if term)]

    def ranges(self) -> Iterator[Family]:
        """If most loadings are on the scale of correlations, the rest cannot be far beyond 1."""
        item, stated = self.item, self.stated
        if item.is_whole or (np.abs(item.printed) < 1).mean() < 0.6:
            return
        whole = [[cell] for cell in item.cells if cell.is_whole and abs(cell.value) > 9]
        yield bounded("the loadings are on one scale", whole)
        priors = {cell.value for one in series_of(self.items, "v", Role.PRIOR) for cell in one.cells.values()}
        raw = not stated.permits("scale", "correlation") or "raw" in " ".join(item.block.title).lower()
        is_usual = stated.says("scale", "correlation") or self.by_spss or "kaiser" in stated.allowed
        if not is_usual or raw or max(priors, default=1) > 1 or self.oblique:
            return
        standardised = stated.says("scale", "correlation") or priors == {1} or self._total_counts_rows(within=0.005)
        most = 1.0 if stated.says("extraction", "components") else 2.0  # A Heywood case passes 1.
        for family in (
            bounded("a loading is at most 1", [[cell] for cell in item.cells], most),
            bounded("a communality is at most 1", self.rows.values(), most),
        ):
            yield family if standardised else replace(family, has_rivals=True, unless="it is of a covariance matrix")


def _surplus(variance: Callable[[Ball], Ball], x: Ball) -> Ball:
    """Of a column's sum of squares over the variance that is printed before it."""
    return x[1:].squared().sum() - variance(x[0])


def _above_one(x: Ball) -> Ball:
    return x.squared().sum() - 1


def _beyond_missing_rows(surplus: Callable[[Ball], Ball], size: int, x: Ball) -> Ball:
    """Of two orthogonal columns: by Cauchy and Schwarz, missing rows cancel only so much of their product."""
    first, second = x[: len(x) // 2], x[len(x) // 2 :]
    return (first[-size:] * second[-size:]).sum().squared() - surplus(first) * surplus(second)


def _dot(x: Ball) -> Ball:
    return (x[: len(x) // 2] * x[len(x) // 2 :]).sum()


def _communality(count: int, is_uniqueness: bool, x: Ball) -> Ball:
    row, between = x[1 : count + 1], x[count + 1 :]
    common = row.squared().sum()
    if len(between):
        first, second = np.triu_indices(count, 1)
        common = common + (row[first] * row[second] * between).sum() * 2
    return common - (1 - x[0] if is_uniqueness else x[0])


def _complexity(x: Ball) -> Ball:
    return x[0] * x[1:].squared().squared().sum() - x[1:].squared().sum().squared()


def _structure(x: Ball) -> Ball:
    return x[0] - x[1] - _dot(x[2:])
