"""The words that programs and authors label tables with, and how a printed name is matched to a known one."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property


class Role(StrEnum):
    """What a label says its numbers are. Each role has several meanings, which `quantities` lists."""

    EIGENVALUE = "eigenvalues"
    #: A variance, or its share.
    EXPLAINED = "variances explained"
    SD = "standard deviations"
    SINGULAR = "singular values"
    DIFFERENCE = "differences"
    PROPORTION = "proportions"
    CUMULATIVE = "cumulative proportions"
    SS = "sums of squares"
    LOADINGS = "loadings"
    VECTORS = "eigenvectors"
    STRUCTURE = "structure loadings"
    WEIGHTS = "weights"
    SCORES = "scores"
    SQUARED = "squared loadings"
    COMMUNALITY = "communalities"
    PRIOR = "initial communalities"
    UNIQUENESS = "uniquenesses"
    COMPLEXITY = "complexities"
    PHI = "factor correlations"
    CORRELATION = "correlations"
    COVARIANCE = "covariances"
    MODEL = "model covariances"
    MEAN = "means"
    WILKS = "Wilks' lambda"
    PILLAI = "Pillai's trace"
    HOTELLING = "Hotelling's trace"
    ROY = "Roy's root"
    TOTAL = "total"
    #: Recognised as something that is not checked, such as a p-value.
    OTHER = "other"


def _table(*entries: tuple[Role, str]) -> list[tuple[Role, re.Pattern[str]]]:
    return [(role, re.compile(pattern)) for role, pattern in entries]


# In both tables the first match counts. The text is in lower case, with `_` and `.` as spaces.
_OTHER_MATRICES = r"residual|reproduced|anti-?image|inverse|partial|adequacy|redundan|kmo"
_NOT_CHECKED = (
    r"adjusted|error|std err|\bse\b|\bdf\d?\b|d f|\bp ?val|\bpr\b ?[>(]|\bprob\b|\bsig\b|signif|approx|chi|χ|\bf\b|"
    rf"{_OTHER_MATRICES}|\bmsa\b|multiple r|minimum|scores with|\bn$|bartlett's|determinant|simulated|parallel|random|"
    r"b(roken.?)?stick|percentile|quantile|(lower|upper) (9|bound|limit|ci)|\bci\b|\b(log|ln|sqrt)\b.*eig"
)
_SHARED = (
    (Role.WILKS, r"wilk|likelihood ratio|^ratio$|lr test stat"),
    (Role.PILLAI, r"pillai"),
    (Role.HOTELLING, r"hotelling|lawley"),
    (Role.ROY, r"\broy"),
)
_EXPLAINED = r"explained var|var\w* (explained|accounted)"
_SUMS = r"\bss\b|sums? of squ"
_SPREAD = r"standard dev|\bstd?\b|\bsdev|\bsd\b|\bstdev|\bs d\b"
_LABELS = _table(
    (Role.OTHER, _NOT_CHECKED),
    *_SHARED,
    (Role.CUMULATIVE, r"\bcum"),
    (Role.PROPORTION, r"\bprop|percent|%|\bpct|\bpve\b|ratio\b|share|fraction"),
    (Role.DIFFERENCE, r"^diff"),
    (Role.SS, _SUMS),
    (Role.PRIOR, r"^initial$|\bsmc\b|\bprior"),
    (Role.COMMUNALITY, r"communalit|^h ?(\^?2|²)$|^extraction$"),
    (Role.UNIQUENESS, r"unique|^u ?(\^?2|²)$|specific|unexplained|^psi$|^ψ"),
    (Role.COMPLEXITY, r"^com$|complexity"),
    (Role.SINGULAR, r"singular"),
    (Role.OTHER, r"\bstd?\b.*(coef|weight|load)"),
    (Role.SD, _SPREAD),
    (Role.VECTORS, r"eigen ?vec"),
    (Role.EIGENVALUE, r"eigen|^eig|^lambda|^λ|latent root|^variances?$|^var$"),
    (Role.EXPLAINED, _EXPLAINED),
    (Role.TOTAL, r"^total$|^trace$"),
    (Role.CORRELATION, r"\bcorr?\b|correlation|^can ?r|^canonical r(\^?2|²)?$|^rho|^ρ|^r ?c?(\^?2|²)?$"),
    (Role.MEAN, r"^(m|means?|average)$"),
    (Role.LOADINGS, r"^loadings?$"),
)
#: MATLAB prints this above numbers that it has scaled.
COMMON_FACTOR = r"1[. ]0+e[-+][0-9]+ \*"
_TITLES = _table(
    (Role.OTHER, COMMON_FACTOR),
    # Sizes without their signs; a note on which loadings are shown or in bold says nothing of the kind.
    (Role.OTHER, r"^(?!.*([<>] ?[0-9 ]*[0-9]|order|argsort|key ?=|\[.*abs)).*\babs ?\("),
    (Role.OTHER, r"^absolute (values? of (the )?)?(\w+ )?(loading|eigenvec|weight|coef)\w*:?$"),
    (Role.OTHER, _OTHER_MATRICES + r"|squared multiple corr.* with"),
    (Role.PHI, r"(factor|component)s?[ -](inter-?)?correlation|\bphi\b|correlation.*(among|of the|of) .*factors"),
    (Role.OTHER, r"transformation|rot ?mat\b|(factor|component) rotation matrix"),
    (Role.OTHER, r"\b[xy] (weights|loadings) $"),  # scikit-learn's, which are of deflated data.
    (Role.OTHER, r"reference (axis|struct)|target matrix|their own|opposite|iteration +change"),
    (Role.STRUCTURE, r"structure|corr [xy] [xy]scores|correlations? between .* and .*(canonical|variates)|cross.?load"),
    (Role.WEIGHTS, r"scor\w* coef|canonical (\w+ )?coef|[xy] ?coef|coefficients for|weights|[xy] cancoef"),
    (Role.WEIGHTS, r"\b[xy] rotations $"),
    (Role.MODEL, r"get covariance"),
    (Role.SQUARED, r"cos2|contrib|squared cosine"),
    (Role.SCORES, r"scores?\b|\$x\b|\$ind|transform|predict|projected|\$li\b|\$u\b"),
    (Role.PRIOR, r"prior communalit|initial communalit|\bsmc\b(?! =)"),
    (Role.VECTORS, r"eigen ?vec|\$vectors|\$rotation|^rotation( \(n|:$)|\$v\b|pca\w* components $|\bevecs?\b|eig ?vec"),
    (Role.VECTORS, r"\be ?[0-9]+['′]? ?="),
    (Role.SS, _SUMS),
    (Role.LOADINGS, r"loading|pattern|(component|factor) matrix|\$coord|var\$cor|\bcoeff|rotated (comp|factor)"),
    (Role.LOADINGS, r"\bcomponents $"),
    (Role.COMMUNALITY, r"communalit"),
    (Role.UNIQUENESS, r"unique|specific var|noise var"),
    *_SHARED,
    (Role.CUMULATIVE, r"\bcum"),
    (Role.PROPORTION, r"\bprop|percent|\bpve\b|\bratio|/ ?sum\("),
    (Role.SINGULAR, r"singular|\$d\b"),
    (Role.EIGENVALUE, r"eigen ?val|\$values|\blatent\b|sdev ?\^ ?2|\bevals?\b|lambda|λ"),
    (Role.EXPLAINED, _EXPLAINED),
    (Role.CORRELATION, r"(means|deviations|\bsds?)\b.* (and|&) .*correlations|correlations,? .*(means|deviations)"),
    (Role.SD, _SPREAD + r"|\$scale"),
    (Role.MEAN, r"\bmeans?\b|center\b"),
    (Role.COVARIANCE, r"\bcov\b|covariance|^s ?=|^sigma"),
    (Role.CORRELATION, r"\b[xy]*corr?\b|correlation|cancor|^r ?="),
)

_COMPONENT = r"pcs?|comp|components?|factors?|fac|dim|dimension|prin|axis|cv|function|root|variate|pair"
COMPONENT_WORD = re.compile(rf"(?i)(?:{_COMPONENT})\.?")
_NUMBERED = re.compile(
    rf"(?i)(?!(?-i:u2)$)(?:(?:principal |canonical )?(?:{_COMPONENT})|"
    r"rc|tc|pa|mr|ml|f|c|e|[xy]?can|cc|[uvw]|wls|gls|uls|cs|"
    r"eigenvector|ev|lambda|λ|rho|ρ)[ ._-]?(?P<number>[0-9]{1,4}|(?<= )[IVX]{1,4})(?:\W.*)?"
)
_LONGEST_LABEL = 8
_ROMAN = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X"]

#: What stands above the column of row labels.
CORNER = re.compile(rf"(?i)(?:{_COMPONENT}|variables?|items?|no|number|statistic|label|name|obs|term|test|index)\.?")
#: Column labels of several words.
PHRASE = re.compile(
    r"(?i)(cum(ulative|\.)? )?(%|proportion|prop\.?|percent(age)?|pct)( of)?( total)? var(iance|\.)?( explained)?|"
    r"cum(ulative|\.)? (%|percent(age)?|proportion|prop\.?|pct\.?|variance)|"
    r"st(an)?d(ard|\.)? (dev(iation|\.)?|err(or|\.)?)|"
    r"variance explained|explained variance( ratio)?|"
    r"(sq(uared|\.) )?canon(ical|\.)? cor(relation|r?\.)?|ss loadings|"
    r"wilks'? (lambda|statistic|l\.)|pr ?> ?f|f value|(num|den) d\.?f\.?|analysis n|eigen values?"
)


def role_of_label(label: str) -> Role | None:
    """A sentence is no label, whatever words it holds."""
    return _role(label, _LABELS) if len(label.split()) <= _LONGEST_LABEL else None


def role_of_title(line: str) -> Role | None:
    return _role(line, _TITLES)


def _role(text: str, table: Sequence[tuple[Role, re.Pattern[str]]]) -> Role | None:
    words = re.sub(r"[_.]", " ", text[:200].lower().strip())
    return next((role for role, pattern in table if pattern.search(words) or pattern.search(words.strip())), None)


def component_number(label: str) -> int | None:
    """The 2 of "PC2", "Comp.2", "Factor II" or "[,2]". A bare number may count other things, and gives None."""
    if label in _ROMAN:
        return _ROMAN.index(label) + 1
    if found := _NUMBERED.fullmatch(label) or re.fullmatch(r"\[,(?P<number>[0-9]{1,4})\]", label):
        number = found["number"].upper()
        return int(number) if number.isdigit() else _ROMAN.index(number) + 1 if number in _ROMAN else None
    return None


def folded(name: str) -> str:
    """Programs change the case and the punctuation of names. Between digits it is kept: "item1 1" is not item11."""
    return re.sub(r"(?<![0-9])[\W_]+|[\W_]+(?![0-9])", "", name.casefold())


class Names:
    """Finds printed labels among known names."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names

    @cached_property
    def _folded(self) -> list[str]:
        return [folded(name) for name in self.names]

    @cached_property
    def _places(self) -> dict[str, int | None]:
        places: dict[str, int | None] = {}
        for place, name in enumerate(self.names):
            for key in {name, self._folded[place]} - {""}:
                places[key] = None if key in places else place
        return places

    def exactly(self, label: str) -> int | None:
        """The position of the one name that equals the label, but for case and punctuation. Numbers name nothing."""
        if not re.search(r"[^\W\d]", label):
            return None
        return self._places.get(label, self._places.get(folded(label)))

    def find(self, label: str) -> int | None:
        """Also with a number before or after it, with R's leading X, or beside a description."""
        words = label.split()
        forms = [label, re.sub(r"^[0-9]+\.? |^X(?=[0-9])", "", label), re.sub(r" [0-9]+$", "", label)]
        forms += [words[0], words[-1]] if len(words) > 1 and role_of_label(label) in (None, Role.CORRELATION) else []
        return next((place for form in forms if (place := self.exactly(form)) is not None), None)

    def shortened(self, label: str) -> int | None:
        """The one name that the label abbreviates: cut short, or with Stata's ~ for the middle."""
        head, _, tail = map(folded, label.partition("~"))
        found = [i for i, name in enumerate(self._folded) if name.startswith(head) and name.endswith(tail)]
        return found[0] if len(found) == 1 and len(head) >= 4 and not head[-1].isdigit() else None
