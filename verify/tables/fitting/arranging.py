"""Fit one frame to the table: the meaning of each item in it, the order of its components, and its ties."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from verify.methods.inputs import Floats
from verify.tables.analyses.frames import ROTATED, Frame, Kind
from verify.tables.analyses.quantities import QUANTITIES, Quantity
from verify.tables.fitting.comparing import Match, Meaning, Rules
from verify.tables.fitting.ties import turn_ties
from verify.tables.matching.items import Item, Reading
from verify.tables.words import Role

Matches = dict[Item, Match]

_MEANINGS_TRIED = 4
_ORDERS_TRIED = 3
#: A matrix of two decimals can move a value about this far, in the units of `Match.distances`.
_NEAR_WHEN_ROUNDED = 0.1
_PAIRS_AT_ONCE = 100_000


def fit_frame(frame: Frame, items: Sequence[Item], rules: Rules) -> Matches:
    """The best match of each item that the frame could explain: all in one arrangement, each with its own signs."""
    items = [item for item in items if meanings(item, frame.kind, rules)]
    best = _matches(frame, items, rules)
    if frame.kind == "data" or not any(match.cost for match in best.values()):
        return best
    # Variances that agree as they stand fix the order, however well loadings of another frame would fit.
    agreeing = (item for item, match in best.items() if not match.cost and match.reading.shape == "c")
    sorting = [item for item in agreeing if item.essential and frame.kind == "principal"]
    for arranged in _arrangements(frame, best, rules):
        trial = _matches(arranged, items, rules)
        if not any(trial[item].cost for item in sorting if item in trial) and _merit(trial) > _merit(best):
            best = trial
    return best


def meanings(item: Item, kind: Kind, rules: Rules) -> list[Meaning]:
    """The ways to read an item in a frame of this kind, the likeliest first."""
    if (item, kind) not in rules.meanings:
        rules.meanings[item, kind] = _meanings(item, kind, rules)
    return rules.meanings[item, kind]


def _meanings(item: Item, kind: Kind, rules: Rules) -> list[Meaning]:
    if item.rotated and kind not in ROTATED:
        return []
    found = []
    for reading in item.readings:
        for quantity in _quantities(kind, reading.shape):
            in_role = any(role in quantity.roles for role in item.roles)
            if (in_role or not (item.firm or item.label)) and _is_allowed(quantity, rules):
                found += [(not in_role, reading, quantity, factor) for factor in _factors(item, quantity)]
    return [meaning[1:] for meaning in sorted(found, key=lambda meaning: meaning[0])]


def _factors(item: Item, quantity: Quantity) -> tuple[float, ...]:
    if item.cells[0].is_percent:
        return (100.0,)
    if item.is_whole and (quantity.is_share or len(quantity.shape) == 2):
        return 1.0, 100.0, 1000.0
    is_large = any(abs(cell.value) > 1.2 and not cell.is_whole for cell in item.cells)
    return (1.0, 100.0) if quantity.is_share and is_large else (1.0,)


def _is_allowed(quantity: Quantity, rules: Rules) -> bool:
    return quantity.loadings is None or rules.stated.permits("loadings", quantity.loadings)


@cache
def _quantities(kind: Kind, shape: str) -> list[Quantity]:
    return [quantity for quantity in QUANTITIES if kind in quantity.kinds and quantity.shape == shape]


def _matches(frame: Frame, items: Sequence[Item], rules: Rules) -> Matches:
    found = {item: matches for item in items if (matches := _candidates(frame, item, rules))}
    best = {item: min(matches, key=lambda match: match.cost) for item, matches in found.items()}
    near = _NEAR_WHEN_ROUNDED if rules.rounded else 0
    fitting = {item for item, match in best.items() if match.distances.max() <= near}
    settled = {(item.block, best[item].quantity.measure) for item in fitting if best[item].quantity.measure}

    def cost(match: Match) -> float:
        """Where a slip leaves two meanings as good as each other, the rest of the block decides."""
        return match.cost - 0.9 * ((match.item.block, match.quantity.measure) in settled)

    return {item: match if item in fitting else min(found[item], key=cost) for item, match in best.items()}


def _candidates(frame: Frame, item: Item, rules: Rules) -> list[Match]:
    """A match for each of the nearest meanings, up to the first that is perfect."""
    matches = [Match(item, *meaning, frame, rules) for meaning in meanings(item, frame.kind, rules)]
    if len(matches) > _MEANINGS_TRIED:
        nearest = sorted(matches, key=Match.rough_distance)[:_MEANINGS_TRIED]
        matches = [match for match in matches if match in nearest]
    found = []
    for match in map(Match.signed, matches):
        # A value that the input does not determine agrees with anything, so only a label can claim it.
        if item.role in match.quantity.roles or match.is_determined:
            found.append(match)
            if not match.cost:
                break
    return found


def _merit(matches: Matches) -> float:
    """Only items that mostly fit count, since the others belong to some other frame."""
    fitting = (match for match in matches.values() if match.distances.mean() < 0.4)
    return sum(match.rules.worst_cost(match.item) - match.cost for match in fitting)


def _arrangements(frame: Frame, matches: Matches, rules: Rules) -> Iterator[Frame]:
    orders: list[tuple[int, ...]] = [()]
    if frame.kind == "principal" and rules.stated.permits("order", "ascending", "any"):
        orders.append(tuple(range(frame.width))[::-1])
    unsorted = frame.kind == "principal" and rules.stated.permits("order", "any") and not _has_ranks(matches)
    if frame.iterated or unsorted or rules.stated.says("order", "any"):
        guides = sorted((item for item, match in matches.items() if match.cost), key=lambda item: -len(item.places))
        nearest = (nearest_order(frame, item, rules) for item in guides[: 2 * _ORDERS_TRIED])
        orders += list(dict.fromkeys(order for distance, order in nearest if distance < 0.3))[:_ORDERS_TRIED]
    for order in dict.fromkeys(orders):
        is_new = order != tuple(range(len(order)))
        arranged = frame.ordered(order) if is_new else frame
        if is_new:
            yield arranged
        places = {component: place for place, component in enumerate(order or range(frame.width))}
        ties = [[places.get(component, component) for component in tie] for tie in frame.ties]
        for item in matches if ties else ():
            candidates = meanings(item, frame.kind, rules)
            for reading, quantity, factor in (one for one in candidates if one[1].signed and one[1].shape == "vc"):
                if turned := turn_ties(Match(item, reading, quantity, factor, arranged, rules), ties):
                    yield turned


def _has_ranks(matches: Matches) -> bool:
    """Whether the table numbers its components, or comes from R, which sorts them. NumPy's `eig` does not."""
    labels = [label for item in matches for label in (*item.block.rows, *item.block.columns, *item.block.title[-1:])]
    numbered = any(item.numbered for item in matches)
    return numbered or any(label.startswith(("[,", "$")) for label in labels)


def nearest_order(frame: Frame, item: Item, rules: Rules) -> tuple[float, tuple[int, ...]]:
    """The mean distance of an item from the frame, from 0 to 1, and the order of components that makes it least."""
    found: list[tuple[float, tuple[int, ...]]] = [(1.0, ())]
    for reading, quantity, factor in meanings(item, frame.kind, rules):
        by_itself = quantity.roles[0] in (Role.EIGENVALUE, Role.SD, Role.SS, Role.PROPORTION) and quantity.shape == "c"
        is_unlikely = quantity.roles[0] is Role.WEIGHTS and item.role is not Role.WEIGHTS
        is_loading = quantity.shape == "vc" and quantity.signed and not is_unlikely
        if not (by_itself or is_loading) or reading.index[-1].max() >= frame.width:
            continue
        values = frame.get(quantity.compute).middle[..., : frame.width] * factor
        costs = _costs_of_pairing(item, reading, values)
        order = _pair_off(costs)
        found.append((float(costs[range(len(order)), order].sum() / (~item.blank).sum()), tuple(order)))
    return min(found)


def _costs_of_pairing(item: Item, reading: Reading, values: Floats) -> Floats:
    """How far each printed component is from each of `values`, with the sign that suits it."""
    components = reading.index[-1]
    costs = np.zeros((2, components.max() + 1, values.shape[-1]))
    shown = np.flatnonzero(~item.blank)
    for cells in np.array_split(shown, 1 + len(shown) * values.shape[-1] // _PAIRS_AT_ONCE):
        options = values[reading.index[0][cells]] if values.ndim == 2 else values
        printed, units, scales = (array[cells, None] for array in (item.printed, item.units, item.scales))
        for side, sign in enumerate((1, -1)):
            distances = np.maximum(np.abs(printed - sign * options) - units / 2, 0) / scales / 4
            np.add.at(costs[side], components[cells], np.fmin(distances, 1))
    return np.asarray(costs.min(axis=0))


def in_frame(match: Match, frame: Frame) -> Match:
    """The same match against a frame that is nearly the same, but for the order and signs of its components."""
    if frame.kind in ("data", "initial"):
        return replace(match, frame=frame)
    overlaps = np.nan_to_num(_directions(match.frame).T @ _directions(frame))
    order = _pair_off(-np.abs(overlaps)) if frame.iterated else list(match.frame.order or range(frame.width))
    signs = match.signs
    if signs is not None:
        flips = np.where(overlaps[range(len(order)), order] < 0, -1.0, 1.0)
        signs = signs * np.pad(flips, (0, len(signs)), constant_values=1)[: len(signs)]
    return replace(match, frame=frame.ordered(order), signs=signs)


def _directions(frame: Frame) -> np.ndarray:
    basis = frame.basis.middle * (frame.scaled.deviations.middle if frame.kind == "canonical" else 1)
    return np.asarray(basis / np.linalg.norm(basis, axis=0))


def _pair_off(costs: Floats) -> list[int]:
    """A different column for each row, cheapest pairs first. There must be enough columns."""
    chosen: dict[int, int] = {}
    used: set[int] = set()
    for place in np.argsort(costs, axis=None, kind="stable").tolist():
        row, column = divmod(place, costs.shape[1])
        if row not in chosen and column not in used:
            chosen[row] = column
            used.add(column)
            if len(chosen) == len(costs):
                break
    return [chosen[row] for row in range(len(costs))]
