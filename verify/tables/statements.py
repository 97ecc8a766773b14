"""What is stated about the convention: by the paste's headings and notes, by `--as`, or in a case file."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from verify.evidence import InputError
from verify.tables.analyses.conventions import EXTRACTIONS, ROTATIONS, SCALINGS, Extraction, Rotation, Scaling

#: A method that is recognised and not implemented. Tables that rest on it cannot be confirmed, and never fail for it.
OTHER = "other"


def _values(aspect: str) -> tuple[str, ...]:
    entries: list[Scaling | Extraction | Rotation] = [*SCALINGS, *EXTRACTIONS, *ROTATIONS]
    return tuple(sorted({value for entry in entries for value in entry.traits.get(aspect, "").split()}))


#: The aspects of a convention that can be stated, with their values.
ASPECTS: dict[str, tuple[str, ...]] = {
    **{aspect: _values(aspect) for aspect in ("scale", "centred", "divisor", "extraction", "kaiser", "power", "stop")},
    "rotation": ("none", *_values("rotation")),
    "order": ("descending", "ascending", "any"),
    "loadings": ("eigenvectors", "scaled", "correlations"),
}

_EIGENVECTORS = {"extraction": "components", "rotation": "none", "order": "descending", "loadings": "eigenvectors"}
_VARIATES = {"extraction": "components", "divisor": "n-1"}
_FACTORS = {"centred": "true", "divisor": "n-1", "order": "descending", "loadings": "scaled correlations"}

#: What `--as` holds the author to. Where a program has options, several values are allowed.
PROGRAMS: dict[str, dict[str, str]] = {
    "r-prcomp": _EIGENVECTORS | {"divisor": "n-1"},
    "r-princomp": _EIGENVECTORS | {"divisor": "n", "centred": "true"},
    "r-cancor": {"divisor": "1"},
    "r-factanal": _FACTORS | {"extraction": "ml", "stop": "r"},
    "psych-principal": _FACTORS | {"extraction": "components", "stop": "r"},
    "psych-fa": _FACTORS | {"extraction": "axes minres ml", "stop": "r"},
    "sklearn-pca": _EIGENVECTORS | {"divisor": "n-1", "centred": "true"},
    "sklearn-fa": {"extraction": "ml", "stop": "sklearn", "divisor": "n"},
    "sklearn-cca": {"extraction": "nipals"},
    "sas-princomp": _EIGENVECTORS | {"divisor": "n-1"},
    "sas-factor": _FACTORS | {"stop": "sas optimum"},
    "sas-cancorr": _VARIATES,
    "spss-factor": _FACTORS | {"stop": "spss"},
    "stata-pca": {"extraction": "components", "divisor": "n-1", "order": "descending", "loadings": "eigenvectors"},
    "stata-factor": _FACTORS | {"stop": "optimum"},
    "stata-canon": _VARIATES,
}

_FURTHER_ROTATIONS = (
    "biquartimax equamax equimax parsimax geomin bentlert bentlerq simplimax bifactor procrust harris-kaiser"
)
# Only wording that leaves no doubt is listed: "Correlation matrix" may just be the title of a block.
_PHRASES = (
    ("scale", "correlation", r"(eigenvalues of the( reduced)?|based (up)?on( the)?) correlation matrix|s/correlation"),
    ("scale", "correlation", r"(prcomp|princomp)\(.*\b(scale\.?|cor) ?= ?t(rue)?\b"),
    ("scale", "covariance", r"(eigenvalues of the( reduced)?|based (up)?on( the)?) covariance matrix|s/covariance"),
    ("scale", OTHER, r"polychoric|tetrachoric|spearman|kendall|cor ?= ?.(poly|tet|mixed)|partial correlation matrix"),
    *{("extraction", one.traits["extraction"], one.wording) for one in EXTRACTIONS if one.wording},
    # Principal axes converge to the same solution, and some programs get there that way.
    *(("extraction", "axes", one.wording) for one in EXTRACTIONS if one.family == "minres"),
    (
        "extraction",
        OTHER,
        r"(alpha|image) factor|generali[sz]ed least|(method|fm) = +.?([gw]ls|alpha|minchi|minrank)\b",
    ),
    ("rotation", "none", r"rotat(e|ion) ?= ?.none|rotation: \(unrotated"),
    *(("rotation", name, name) for name in _values("rotation")),
    ("rotation", "oblimin", r"quartimin"),
    *(("rotation", OTHER, name) for name in _FURTHER_ROTATIONS.split() if name not in ASPECTS["rotation"]),
    ("kaiser", "true", r"with kaiser normali|kaiser on"),
    ("kaiser", "false", r"without kaiser normali|kaiser off"),
)
_POWER = r"promax ?\((?:power = )?([2-6])\)|kappa ?= ?([2-6])\b"
_COUNT = (
    r"\bn?factors ?= ?(\d{1,3})\b|(\d{1,3}) (?:components?|factors?) (?:extracted|will be retained)|"
    r"(?:retained factors|number of comp\.) += +(\d{1,3})\b"
)
_CUTOFF = (
    r"(?:\bcut(?:.?off)?|blanks?|suppress\w*|omit\w*)\b[^\n\d.]{0,50}(0?\.\d{1,4})|"
    r"(0?\.\d{1,4})[^\n\d]{0,50}\b(?:not (?:shown|printed|displayed|reported)|suppressed|omitted|blank|hidden)"
)


@dataclass(frozen=True)
class Stated:
    #: The values that each stated aspect may take.
    allowed: Mapping[str, frozenset[str]] = field(default_factory=dict)
    factors: int | None = None
    cutoff: float | None = None
    #: The user stated it, so the table is held to it even if nothing fits.
    binding: bool = False
    #: The output is R's with its default tolerances, whose iterations are reproduced step for step.
    from_r: bool = False
    #: The output is Stata's, which keeps data in single precision.
    from_stata: bool = False
    #: The output is scikit-learn's.
    from_sklearn: bool = False
    #: The table has the markup of knitr's kable.
    from_kable: bool = False

    def first_rounding(self, from_summary: bool) -> int:
        """The decimals that a program rounds to before it formats a number; 0 if it does not."""
        return 5 if from_summary else 7 if self.from_kable else 0

    def allows(self, traits: Mapping[str, str]) -> bool:
        return all(self.permits(aspect, *values.split()) for aspect, values in traits.items())

    def permits(self, aspect: str, *values: str) -> bool:
        return aspect not in self.allowed or not self.allowed[aspect].isdisjoint(values)

    def says(self, aspect: str, value: str) -> bool:
        return self.allowed.get(aspect) == frozenset([value])

    @property
    def unimplemented(self) -> list[str]:
        return [aspect for aspect, values in self.allowed.items() if OTHER in values]

    @property
    def rotations(self) -> frozenset[str]:
        return self.allowed.get("rotation", frozenset()) - {"none"}

    @property
    def may_be_oblique(self) -> bool:
        return bool(self.rotations - {one.traits["rotation"] for one in ROTATIONS if not one.oblique})

    def lifted(self) -> "Stated":
        """With every aspect of the convention open again."""
        return replace(self, allowed={}, binding=False)


def stated_in(lines: Iterable[str], pasted: str) -> Stated:
    """From the lines of prose in the text that was pasted."""
    text = "\n".join(line[:500] for line in lines).lower()
    allowed: dict[str, frozenset[str]] = {}
    for aspect, values, pattern in _PHRASES:
        if re.search(pattern, text):
            allowed[aspect] = allowed.get(aspect, frozenset()) | frozenset(values.split())
    if powers := _captured(_POWER, text):
        allowed["power"] = frozenset(powers)
    counts, cutoffs = _captured(_COUNT, text), _captured(_CUTOFF, text)
    return Stated(
        allowed,
        factors=int(counts[0]) if len(set(counts)) == 1 else None,
        cutoff=max(map(float, cutoffs), default=None),
        from_r=bool(re.search(r"\b(principal|fa|factanal)\(", text)) and not re.search(r"min\.err|max\.it|eps", text),
        from_stata=bool(re.search(r"number of obs +=", text)),
        from_sklearn=bool(re.search(r"factoranalysis|\b(components|noise_variance|[xy]_rotations)_(?!\w)", text)),
        from_kable="-:|" in pasted or "{tabular}{l|r" in pasted,
    )


def _captured(pattern: str, text: str) -> list[str]:
    return ["".join(groups) for groups in re.findall(pattern, text)]


def stated_by_user(pasted: Stated, program: str | None, choices: Mapping[str, Any]) -> Stated:
    """Add what the user states, which overrides the paste."""
    program = None if program is None else program.lower().replace(".", "-")  # As `verify impl` spells it.
    if program is not None and program not in PROGRAMS:
        raise InputError(f"unknown program {program!r}; choose from {', '.join(PROGRAMS)}")
    allowed = {aspect: frozenset(values.split()) for aspect, values in PROGRAMS.get(str(program), {}).items()}
    numbers = {"factors": pasted.factors, "cutoff": pasted.cutoff}
    for aspect, value in choices.items():
        if checked_aspect(aspect) in numbers:
            numbers[aspect] = _number(aspect, value)
        elif (word := str(value).lower().replace(" ", "")) in ASPECTS[aspect]:
            allowed[aspect] = frozenset([word])
        else:
            raise InputError(f"{aspect} must be one of {', '.join(ASPECTS[aspect])}, not {value!r}")
    narrowed = {aspect: values & pasted.allowed.get(aspect, values) or values for aspect, values in allowed.items()}
    return replace(
        pasted,
        allowed={**pasted.allowed, **narrowed},
        factors=None if numbers["factors"] is None else int(numbers["factors"]),
        cutoff=numbers["cutoff"],
        binding=bool(allowed),
        from_r=pasted.from_r or "r" in allowed.get("stop", ()),
        from_stata=pasted.from_stata or str(program).startswith("stata"),
    )


def checked_aspect(aspect: str) -> str:
    if aspect not in (known := [*ASPECTS, "factors", "cutoff"]):
        raise InputError(f"{aspect!r} cannot be stated; choose from {', '.join(known)}")
    return aspect


def _number(aspect: str, value: Any) -> float:
    pattern, wanted = (
        (r"[1-9]\d{0,3}", "a count") if aspect == "factors" else (r"\d{0,3}\.?\d{1,9}", "a number such as 0.3")
    )
    if not re.fullmatch(pattern, str(value), re.ASCII):
        raise InputError(f"{aspect} must be {wanted}, not {value!r}")
    return float(value)
