"""Everything a table may print, one entry each: its roles, its shape, the frames that have it, and its formula.

A role has several meanings, since programs use one word for different things. An item takes the one that fits it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from verify.tables.analyses import formulas as of
from verify.tables.analyses.frames import Frame, Kind
from verify.tables.balls import Ball
from verify.tables.words import Role as R

Formula = Callable[[Frame], Ball]


@dataclass(frozen=True, eq=False)
class Quantity:
    name: str
    roles: tuple[R, ...]
    #: A letter for each index: v for variables, c for components, o for observations.
    shape: str
    kinds: tuple[Kind, ...]
    compute: Formula
    #: Which of the meanings of "loadings" it is, in the words of `statements.ASPECTS`.
    loadings: str | None = None
    #: False if it is the same for any data, so that agreeing with it shows nothing.
    telling: bool = True
    #: The variances that it is derived from. One block keeps to one kind of them.
    measure: Formula | None = None

    @property
    def signed(self) -> bool:
        return self.shape in ("vc", "oc", "cc") and R.SQUARED not in self.roles

    @property
    def is_share(self) -> bool:
        """It may be printed as a percentage."""
        return self.roles[0] in (R.PROPORTION, R.CUMULATIVE, R.SQUARED, R.COMMUNALITY, R.UNIQUENESS)


def _series(
    name: str, roles: tuple[R, ...], kinds: tuple[Kind, ...], sizes: Formula, whole: Formula | None = of.trace
) -> Iterator[Quantity]:
    """A variance for each component, and what tables derive from it."""
    telling = sizes is not of.ones
    each = partial(Quantity, shape="c", telling=telling, measure=sizes)

    def differences(f: Frame) -> Ball:
        return f.get(sizes)[:-1] - f.get(sizes)[1:]

    def shares(over: str, total: Formula, within: tuple[Kind, ...]) -> Iterator[Quantity]:
        def proportions(f: Frame) -> Ball:
            return f.get(sizes) / f.get(total)

        text = f"{name} over {over}"
        yield each(text, (R.PROPORTION, R.EXPLAINED), kinds=within, compute=proportions)
        yield each(f"cumulative {text}", (R.CUMULATIVE,), kinds=within, compute=lambda f: f.get(proportions).cumsum())

    yield each(name, (*roles, R.TOTAL, R.EXPLAINED), kinds=kinds, compute=sizes)
    if whole:
        yield from shares("the total variance" if whole is of.trace else "the number of variables", whole, kinds)
    if telling:
        common = tuple(kind for kind in kinds if kind in ("initial", "factors", "rotated", "oblique"))
        yield each(f"differences of {name}", (R.DIFFERENCE,), kinds=kinds, compute=differences)
        yield from shares("the retained sum", lambda f: f.get(sizes)[: f.retained].sum(), kinds)
        yield from shares("the common variance", of.common, common)


def _extracted(variables: str, variates: str) -> Iterator[Quantity]:
    """The share of one set's variance that each canonical variate explains: of the other set, its redundancy."""

    def shares(f: Frame) -> Ball:
        rows = slice(f.scaled.split) if variables == "X" else slice(f.scaled.split, None)
        correlations = f.get(of.with_x if variates == "X" else of.with_y)[rows]
        return correlations.squared().sum() / len(correlations)

    name = f"shares of the variance of {variables} that the variates of {variates} explain"
    yield Quantity(name, (R.PROPORTION, R.EXPLAINED), "c", _C, shares)
    yield Quantity(f"cumulative {name}", (R.CUMULATIVE,), "c", _C, lambda f: f.get(shares).cumsum())


_P: tuple[Kind, ...] = ("principal",)
_C: tuple[Kind, ...] = ("canonical",)
_D: tuple[Kind, ...] = ("data",)
_SPECTRA: tuple[Kind, ...] = ("initial", "principal", "factors")
_UNROTATED: tuple[Kind, ...] = ("principal", "factors")
_FACTORS: tuple[Kind, ...] = ("factors", "rotated", "oblique")
_ALL: tuple[Kind, ...] = ("principal", *_FACTORS)
_VARIANCE = (R.EIGENVALUE, R.SS)
_VECTORS = (R.VECTORS, R.LOADINGS, R.WEIGHTS)
_WEIGHTS = (R.WEIGHTS, R.VECTORS, R.LOADINGS)
_STRUCTURE = (R.STRUCTURE, R.LOADINGS, R.CORRELATION)

# fmt: off
QUANTITIES = (
    *_series("eigenvalues", _VARIANCE, (*_SPECTRA, "turned"), lambda f: f.values),
    Quantity("standard deviations", (R.SD,), "c", ("initial", "principal"), lambda f: f.values.sqrt()),
    Quantity("singular values", (R.SINGULAR,), "c", _P, lambda f: (f.values * f.scaled.divisor).sqrt()),
    *_series("sums of squared loadings", _VARIANCE, _FACTORS, lambda f: f.basis.squared().sum()),
    *_series("variances of oblique factors", _VARIANCE, ("oblique",), lambda f: (f.basis * f.get(of.structure)).sum()),
    *_series("sums of squared structure loadings", _VARIANCE, ("oblique",),
             lambda f: f.get(of.structure).squared().sum()),
    *_series("variances that no other factor explains", _VARIANCE, ("oblique",), of.eliminating),
    *_series("sums of squared correlations", (R.SS,), ("principal", "rotated"),
             lambda f: f.get(of.correlations).squared().sum(), of.size),
    *_series("sums of squares of unit vectors", (R.SS,), ("principal", "turned"), of.ones, of.size),

    Quantity("unit eigenvectors", _VECTORS, "vc", ("principal", "turned"), lambda f: f.basis, "eigenvectors"),
    Quantity("eigenvectors times standard deviations", (R.LOADINGS, R.VECTORS, R.STRUCTURE), "vc", _P,
             of.loadings, "scaled"),
    Quantity("loadings", (R.LOADINGS,), "vc", _FACTORS, of.loadings),
    Quantity("structure loadings", _STRUCTURE, "vc", _FACTORS, of.structure),
    Quantity("correlations of variables with components", _STRUCTURE, "vc", ("principal", "rotated", "oblique"),
             of.correlations, "correlations"),
    Quantity("loadings over the variables' standard deviations", (R.LOADINGS,), "vc", ("oblique",),
             lambda f: f.basis / f.scaled.deviations),
    Quantity("score coefficients, by regression", (R.WEIGHTS,), "vc", _ALL, of.score_weights),
    Quantity("squared correlations", (R.SQUARED,), "vc", _P, lambda f: f.get(of.correlations).squared()),
    Quantity("squared eigenvectors", (R.SQUARED,), "vc", _P, lambda f: f.basis.squared()),
    Quantity("squared loadings", (R.SQUARED,), "vc", _ALL, lambda f: f.get(of.loadings).squared()),

    Quantity("scores", (R.SCORES,), "oc", ("principal", "turned"), lambda f: f.scaled.scores(f.basis)),
    Quantity("scores of variance 1, by regression", (R.SCORES,), "oc", _ALL,
             lambda f: f.scaled.scores(f.get(of.score_weights))),
    Quantity("scores with sum of squares 1", (R.SCORES,), "oc", _P,
             lambda f: f.scaled.scores(f.get(of.score_weights)) / np.sqrt(f.scaled.divisor)),
    Quantity("scores of the uncentred rows", (R.SCORES,), "oc", _P, lambda f: f.scaled.scores(f.basis, centre=False)),

    Quantity("communalities", (R.COMMUNALITY,), "v", _UNROTATED, of.communalities),
    Quantity("communalities over variances", (R.COMMUNALITY,), "v", _P, of.standard_communalities),
    Quantity("uniquenesses", (R.UNIQUENESS,), "v", _UNROTATED, of.uniquenesses),
    Quantity("uniquenesses, held at 0.005 or more", (R.UNIQUENESS,), "v", ("factors",), of.bounded_uniquenesses),
    Quantity("uniquenesses over variances", (R.UNIQUENESS,), "v", _P, lambda f: 1 - f.get(of.standard_communalities)),
    Quantity("Hofmann's complexities", (R.COMPLEXITY,), "v", _ALL, of.complexity),
    Quantity("mean complexity", (R.COMPLEXITY,), "", _ALL, lambda f: f.get(of.complexity).sum() / len(f.basis)),
    Quantity("factor correlations", (R.PHI, R.CORRELATION), "cc", _ALL, of.phi),
    Quantity("sum of the eigenvalues", (R.TOTAL,), "", _SPECTRA, lambda f: f.values.sum()),
    Quantity("mean eigenvalue", (R.MEAN,), "", _SPECTRA, lambda f: f.values.sum() / len(f.values)),
    Quantity("sum of the communalities", (R.TOTAL, R.COMMUNALITY), "", _UNROTATED,
             lambda f: f.get(of.communalities).sum()),
    Quantity("retained share of the variance", (R.CUMULATIVE, R.PROPORTION, R.CORRELATION), "", _UNROTATED,
             lambda f: f.get(of.communalities).sum() / of.trace(f)),

    Quantity("canonical correlations", (R.CORRELATION, R.SINGULAR), "c", _C, lambda f: f.values),
    *_series("eigenvalues r²/(1 - r²)", (R.EIGENVALUE,), _C, lambda f: of.roots(f.values), None),
    *_series("squared canonical correlations", (R.CORRELATION, R.EIGENVALUE), _C, lambda f: f.values.squared(), None),
    *(quantity for sets in ("XX", "YY", "XY", "YX") for quantity in _extracted(*sets)),
    Quantity("raw weights", _WEIGHTS, "vc", _C, lambda f: f.basis),
    Quantity("standardised weights", _WEIGHTS, "vc", _C, of.standardised),
    Quantity("weights times standard deviations with n - 1", _WEIGHTS, "vc", _C,
             lambda f: f.basis * f.scaled.source.covariance.diagonal().sqrt()[:, None]),
    Quantity("raw weights of unit length", _WEIGHTS, "vc", _C, lambda f: of.unit_length(f, f.basis)),
    Quantity("standardised weights of unit length", _WEIGHTS, "vc", _C,
             lambda f: of.unit_length(f, of.standardised(f))),
    Quantity("structure loadings", _STRUCTURE, "vc", _C, lambda f: of.by_set(f, f.get(of.with_x), f.get(of.with_y))),
    Quantity("cross loadings", _STRUCTURE, "vc", _C, lambda f: of.by_set(f, f.get(of.with_y), f.get(of.with_x))),
    Quantity("correlations with the variates of X", _STRUCTURE, "vc", _C, of.with_x),
    Quantity("correlations with the variates of Y", _STRUCTURE, "vc", _C, of.with_y),
    Quantity("scores of X", (R.SCORES,), "oc", _C, lambda f: f.scaled.scores(f.basis, slice(f.scaled.split))),
    Quantity("scores of Y", (R.SCORES,), "oc", _C, lambda f: f.scaled.scores(f.basis, slice(f.scaled.split, None))),
    Quantity("Wilks' lambda", (R.WILKS,), "c", _C, lambda f: of.wilks(f.values)),
    Quantity("Pillai's trace", (R.PILLAI,), "c", _C, lambda f: of.from_each_on(f.values.squared())),
    Quantity("Hotelling's trace", (R.HOTELLING,), "c", _C, lambda f: of.from_each_on(of.roots(f.values))),
    Quantity("Roy's root, as r²/(1 - r²)", (R.ROY,), "c", _C, lambda f: of.roots(f.values)),
    Quantity("Roy's root, as r²", (R.ROY,), "c", _C, lambda f: f.values.squared()),

    Quantity("correlation matrix", (R.CORRELATION, R.COVARIANCE), "vv", _D, lambda f: f.scaled.correlations),
    Quantity("covariance matrix", (R.COVARIANCE,), "vv", _D, lambda f: f.scaled.matrix),
    Quantity("covariance matrix, divisor n", (R.COVARIANCE,), "vv", _D, of.covariance_n),
    Quantity("the matrix analysed", (R.COVARIANCE, R.CORRELATION), "vv", _P, lambda f: f.scaled.matrix),
    Quantity("the covariance of the fitted model", (R.MODEL,), "vv", _UNROTATED, of.model_covariance),
    Quantity("means", (R.MEAN,), "v", _D, of.mean),
    Quantity("means after centring", (R.MEAN,), "v", _D, of.centred_means, telling=False),
    Quantity("variances", (R.EIGENVALUE, R.PRIOR), "v", _D, lambda f: f.scaled.matrix.diagonal()),
    Quantity("variances, divisor n", (R.EIGENVALUE,), "v", _D, lambda f: f.get(of.covariance_n).diagonal()),
    Quantity("standard deviations of the variables", (R.SD,), "v", _D, of.spreads),
    Quantity("standard deviations, divisor n", (R.SD,), "v", _D, lambda f: f.get(of.covariance_n).diagonal().sqrt()),
    Quantity("squared multiple correlations", (R.PRIOR, R.COMMUNALITY), "v", _D, of.smc),
    Quantity("initial communalities of 1", (R.PRIOR, R.COMMUNALITY), "v", _D, lambda f: f.scaled.spread, telling=False),
)
# fmt: on
