"""The conventions that are searched, one entry each. A convention is a scaling, an extraction and a rotation.

`traits` are what a user can state with `--state`, and a paste names a rotation by its trait. Several values are
separated by spaces. Entries of one `family` differ only in where their iterations
stop. Where several conventions fit equally, the earliest is named.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Literal

from verify.methods import factoring, rotation
from verify.methods.inputs import Floats
from verify.tables.analyses import iterations


@dataclass(frozen=True, eq=False)
class Scaling:
    """The matrix is Z'Z over `divisor`, where Z is the data, centred or not, over spreads with divisor `spread`."""

    name: str
    spread: str | None
    divisor: str
    centred: bool = True

    @property
    def rotatable(self) -> bool:
        """Whether anyone rotates its components: those of correlations, or of plain covariances."""
        return self.centred and self.divisor != "1"

    @property
    def traits(self) -> dict[str, str]:
        matrix = "correlation" if self.spread else "covariance"
        # A program that is handed standardised data calls their matrix a covariance.
        return {
            "scale": matrix if self.spread in (None, self.divisor) else "correlation covariance",
            "divisor": self.divisor,
            "centred": str(self.centred).lower(),
        }


@dataclass(frozen=True, eq=False)
class Extraction:
    name: str
    traits: Mapping[str, str]
    family: str
    #: Common factors, from the matrix, their number, and the number of rows.
    solve: Callable[[Floats, int, int], factoring.Factors] | None = None
    #: Canonical correlations and weights, from the correlations and the number of X variables.
    variates: Callable[[Floats, int], tuple[Floats, Floats]] | None = None
    #: A pattern for how a paste names it, in lower case.
    wording: str = ""
    #: For one program's own method: its scalings. It needs the data, and only that program's rotations follow it.
    only_on: tuple[Scaling, ...] = ()
    #: How far from the optimum a general optimiser leaves the loadings.
    slack: float = 0.0

    @property
    def methods(self) -> tuple[str, ...]:
        return ("factor",) if self.solve else ("cca",) if self.variates else ("pca", "factor", "cca")


@dataclass(frozen=True, eq=False)
class Rotation:
    name: str
    traits: Mapping[str, str]
    turn: Callable[[Floats], rotation.Rotated]
    family: str
    #: The orthogonal rotation that an oblique one starts from, which programs may print too.
    first: "Rotation | None" = None
    #: It turns the unit eigenvectors, and not the loadings.
    of_vectors: bool = False
    oblique: bool = False
    #: How far from our solution a program that claims the same one may be.
    slack: float = 0.0


CORRELATION = Scaling("correlation matrix", "n-1", "n-1")
COVARIANCE = Scaling("covariance matrix, divisor n - 1", None, "n-1")
SCALINGS = (
    CORRELATION,
    COVARIANCE,
    Scaling("correlation matrix, variables standardised with divisor n", "n", "n"),
    Scaling("covariance matrix, divisor n", None, "n"),
    Scaling("standardised with divisor n, then covariance with n - 1 (StandardScaler and PCA)", "n", "n-1"),
    Scaling("standardised with divisor n - 1, then covariance with n", "n-1", "n"),
    Scaling("centred sums of squares and products, no divisor", None, "1"),
    Scaling("standardised with divisor n, then sums of squares and products", "n", "1"),
    Scaling("standardised with divisor n - 1, then sums of squares and products", "n-1", "1"),
    Scaling("not centred, divisor n - 1", None, "n-1", centred=False),
    Scaling("not centred, divisor n", None, "n", centred=False),
    Scaling("not centred, no divisor", None, "1", centred=False),
    Scaling("not centred, scaled by root mean squares", "n-1", "n-1", centred=False),
)
AS_GIVEN = Scaling("the matrix as given", None, "n-1")
VARIATES = (
    Scaling("variates of variance 1 with divisor n - 1", None, "n-1"),
    Scaling("variates of variance 1 with divisor n", None, "n"),
    Scaling("variates with sum of squares 1", None, "1"),
    Scaling("not centred, variates with sum of squares 1", None, "1", centred=False),
)


def _of_matrix(solve: Callable[[Floats, int], factoring.Factors]) -> Callable[[Floats, int, int], factoring.Factors]:
    return lambda matrix, count, rows: solve(matrix, count)


def _axes(name: str, stop: factoring.Stop, programs: str, start: Literal["smc", "one"] = "smc") -> Extraction:
    return Extraction(
        f"principal axes from {'squared multiple correlations' if start == 'smc' else 'communalities of 1'}, {name}",
        {"extraction": "axes", "stop": programs},
        "one step" if stop == "once" else "iterated",
        _of_matrix(partial(factoring.principal_axes, start=start, stop=stop)),
        wording=r"principal ax[ie]s|method: (iterated )?principal factor|(method|fm) = +.?pa\b",
    )


COMPONENTS = Extraction(
    "principal components",
    {"extraction": "components"},
    "components",
    wording=r"method: principal.component|\bprincipal\(",
)
EXTRACTIONS = (
    COMPONENTS,
    _axes("not iterated", "once", "optimum sas r"),
    _axes("stopped by psych's rule (the communalities' sum moves under 0.001)", "psych", "r"),
    _axes("stopped by SPSS's rule (no communality moves by 0.001)", "spss", "spss"),
    _axes("iterated to convergence", "optimum", "optimum"),
    _axes("stopped by SAS's rule (no communality moves by 0.001, or 30 steps)", "sas", "sas"),
    _axes("stopped by SAS's rule (no communality moves by 0.001, or 30 steps)", "sas", "sas", start="one"),
    _axes("stopped by psych's rule (the communalities' sum moves under 0.001)", "psych", "r", start="one"),
    _axes("stopped by statsmodels' rule (50 steps)", "statsmodels", "statsmodels"),
    Extraction(
        "minimum residuals",
        {"extraction": "minres"},
        "minres",
        _of_matrix(factoring.least_squares_factors),
        wording=r"minres|unweighted least squares|(method|fm) = +.?[uo]ls\b",
        slack=2e-4,
    ),
    Extraction(
        "maximum likelihood",
        {"extraction": "ml"},
        "ml",
        _of_matrix(factoring.likelihood_factors),
        wording=r"maximum.likelihood|factanal\(|(method|fm) = +.?mle?\b",
        slack=2e-4,
    ),
    Extraction(
        "maximum likelihood, stopped by scikit-learn's rule (tol = 0.01)",
        {"extraction": "ml", "stop": "sklearn"},
        "FactorAnalysis",
        iterations.sklearn_factors,
        only_on=tuple(scaling for scaling in SCALINGS if scaling.divisor == "n" and scaling.centred),
    ),
    Extraction(
        "scikit-learn's CCA of standardised variables (tol = 1e-6)",
        {"extraction": "nipals", "stop": "sklearn"},
        "nipals",
        variates=iterations.sklearn_variates,
        only_on=VARIATES[:1],
    ),
)

#: What programs that claim the optimum of a rotation leave; their tolerances are 1e-5 or finer.
_ROTATION_SLACK = 2e-6
_STOPPED: dict[rotation.Stop, str] = {
    "optimum": "",
    "r": ", stopped by R's rule (eps = 1e-5)",
    "spss": ", stopped by SPSS's rule (a cycle gains under 1e-5)",
    "sklearn": ", stopped by scikit-learn's rule (tol = 1e-6)",
}
_ROWS = {"none": "", "target": ", target from unit rows", "fit": ", fitted to unit rows"}


def _kaiser(kaiser: bool) -> str:
    return f"{'with' if kaiser else 'without'} Kaiser normalisation"


def _varimax(kaiser: bool, stop: rotation.Stop, of_vectors: bool = False) -> Rotation:
    name = f"varimax{' of the unit eigenvectors' * of_vectors} {_kaiser(kaiser)}"
    traits = {"rotation": "varimax", "kaiser": str(kaiser).lower(), "stop": stop}
    turn = partial(rotation.varimax, kaiser=kaiser, stop=stop)
    return Rotation(
        name + _STOPPED[stop], traits, turn, name, None, of_vectors, slack=_ROTATION_SLACK * (stop == "optimum")
    )


def _promax(first: Rotation, power: int, rows: rotation.Normalize) -> Rotation:
    traits = {**first.traits, "rotation": "promax", "power": str(power)}
    turn = partial(rotation.promax_step, power=power, normalize=rows)
    name = f"promax with power {power}{_ROWS[rows]}, after "
    return Rotation(name + first.name, traits, turn, name + first.family, first, oblique=True)


def _oblimin(kaiser: bool) -> Rotation:
    name = f"direct oblimin {_kaiser(kaiser)}"
    traits = {"rotation": "oblimin", "kaiser": str(kaiser).lower()}
    return Rotation(name, traits, partial(rotation.quartimin, kaiser=kaiser), name, oblique=True, slack=_ROTATION_SLACK)


def _quartimax(kaiser: bool, by_sklearn: bool = False) -> Rotation:
    name, traits = f"quartimax {_kaiser(kaiser)}", {"rotation": "quartimax", "kaiser": str(kaiser).lower()}
    if by_sklearn:
        turn = partial(iterations.quartimax, kaiser=kaiser, tolerance=1e-6, steps=100)
        return Rotation(name + _STOPPED["sklearn"], traits | {"stop": "sklearn"}, turn, name)
    # No other program's rule is reproduced, so this entry stands for them all.
    return Rotation(name, traits, partial(iterations.quartimax, kaiser=kaiser), name, slack=5e-5)


_VARIMAX = [_varimax(kaiser, stop) for kaiser in (True, False) for stop in _STOPPED]
_PROMAX_ROWS: tuple[rotation.Normalize, ...] = ("none", "target", "fit")
ROTATIONS = (
    *_VARIMAX,
    _varimax(False, "optimum", of_vectors=True),
    _varimax(True, "optimum", of_vectors=True),
    _varimax(True, "r", of_vectors=True),
    *(
        _promax(first, power, rows)
        for power, rows, first in product((4, 3, 2, 5, 6), _PROMAX_ROWS, _VARIMAX)
        if first.traits["stop"] == "optimum" or (first.traits["kaiser"] == "true" and first.traits["stop"] != "sklearn")
    ),
    _oblimin(False),
    _oblimin(True),
    _quartimax(True),
    _quartimax(False),
    _quartimax(False, by_sklearn=True),
)


@dataclass(frozen=True)
class Convention:
    scaling: Scaling
    #: None when the stated extraction is not implemented, so that only the matrix's own eigenvalues are known.
    extraction: Extraction | None
    rotation: Rotation | None
    factors: int

    @property
    def family(self) -> tuple[object, ...]:
        """Equal for conventions that would agree if every iteration ran to its end."""
        return (
            self.scaling,
            self.extraction and self.extraction.family,
            self.rotation and self.rotation.family,
            self.factors,
        )

    @property
    def stops(self) -> list[set[str]]:
        """For each step that iterates, the programs whose rule it follows."""
        steps = (step for step in (self.extraction, self.rotation) if step and "stop" in step.traits)
        return [set(step.traits["stop"].split()) for step in steps]

    @property
    def stops_like_r(self) -> bool:
        """Whether every iteration stops as R's does."""
        return all("r" in stop for stop in self.stops)

    @property
    def is_optimum(self) -> bool:
        return all("optimum" in stop for stop in self.stops)

    @property
    def is_reproduced(self) -> bool:
        """Whether we take a program's own steps, and do not merely reach the optimum that it aims at."""
        return all(step.slack <= _ROTATION_SLACK for step in (self.extraction, self.rotation) if step)
