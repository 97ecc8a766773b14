"""Which conventions are worth trying: those that suit the input, the table's size and what is stated."""

from collections.abc import Iterator, Sequence
from itertools import product

from verify.tables.analyses import conventions as entries
from verify.tables.analyses.conventions import COMPONENTS, Convention, Extraction, Rotation, Scaling
from verify.tables.analyses.source import Source
from verify.tables.matching.items import Item
from verify.tables.statements import Stated
from verify.tables.words import Role

_MOST_FACTORS_GUESSED = 8
#: So many columns are nearly always a full set of components, and each rotation of them is slow.
_MOST_ROTATED_UNSTATED = 30
_USUAL_POWERS = ("4", "3")


def candidates(
    method: str, scalings: Sequence[Scaling], counts: Sequence[int], stated: Stated, widest_rotation: int
) -> Iterator[Convention]:
    """An unrotated solution is always among them, since a table may print it."""
    extractions = [one for one in entries.EXTRACTIONS if method in one.methods and stated.allows(one.traits)]
    rotations = [one for one in entries.ROTATIONS if stated.allows(one.traits)]
    if "power" not in stated.allowed:
        rotations = [one for one in rotations if one.traits.get("power", "4") in _USUAL_POWERS]
    for scaling, count in product(scalings, counts):
        if not extractions:
            yield Convention(scaling, None, None, count)
        # Common factors are found from correlations, unless their entry says otherwise.
        for extraction in (one for one in extractions if one is COMPONENTS or scaling in (one.only_on or scalings[:1])):
            yield Convention(scaling, extraction, None, count)
            for rotation in rotations if 1 < count <= widest_rotation and scaling.rotatable else []:
                if _may_follow(rotation, extraction) and (not rotation.oblique or scaling in scalings[:2]):
                    yield Convention(scaling, extraction, rotation, count)


def _may_follow(rotation: Rotation, extraction: Extraction) -> bool:
    """Two stopping rules must be one program's, though any program may reach an optimum."""
    first, second = (set(step.traits.get("stop", "optimum").split()) for step in (extraction, rotation))
    suits = bool(first & second) or ("optimum" in first | second and not extraction.only_on)
    return suits and (extraction is COMPONENTS or not rotation.of_vectors)


def possible_scalings(method: str, source: Source, stated: Stated) -> list[Scaling]:
    if not source.count:
        if method == "cca" or source.is_correlations:
            return [entries.VARIATES[0] if method == "cca" else entries.CORRELATION]
        both = [entries.CORRELATION, entries.AS_GIVEN][:: 1 if method == "factor" else -1]
        return [scaling for scaling in both if stated.permits("scale", scaling.traits["scale"])]
    if "scale" in stated.unimplemented:
        return []
    scalings: Sequence[Scaling] = entries.VARIATES if method == "cca" else entries.SCALINGS
    if stated.binding and stated.says("scale", "covariance"):  # The user means that of the data as given.
        scalings = [scaling for scaling in scalings if scaling.spread is None]
    return [scaling for scaling in scalings if stated.allows(scaling.traits)]


def possible_counts(method: str, items: Sequence[Item], size: int, stated: Stated) -> list[int]:
    """How many components may have been retained, of `size`."""
    if stated.factors:
        return [min(stated.factors, size)]
    has_communalities = any(item.role in (Role.COMMUNALITY, Role.UNIQUENESS) for item in items)
    guesses = {*range(1, min(size, _MOST_FACTORS_GUESSED) + 1)} if has_communalities else set()
    if widths := _widths(items, size, "vc", "oc", "cc"):
        # Principal components do not depend on how many are kept, so a table may show fewer.
        more = {*guesses, size} if guesses and method == "pca" else set()
        return [*sorted(widths, reverse=True), *sorted(count for count in more if count > max(widths))]
    return sorted(_widths(items, size, "c") | guesses or {size})


def most_rotated(items: Sequence[Item], size: int, stated: Stated) -> int:
    """No more are rotated than are shown, unless their number is stated."""
    shown = stated.factors or max(_widths(items, size, "vc", "oc", "cc"), default=size)
    return shown if stated.rotations else min(shown, _MOST_ROTATED_UNSTATED)


def _widths(items: Sequence[Item], size: int, *shapes: str) -> set[int]:
    """How many components the items of these shapes print."""
    widths = set()
    for item in (item for item in items if item.role is not Role.DIFFERENCE):
        if reading := item.reading_as(*shapes):
            width = min(int(reading.index[-1].max()) + 1, size)
            # Columns with labels of their own need not all be factors.
            widths |= {width, max(width - 1, 1), max(width - 2, 1)} if item.foreign[1] else {width}
    return widths
