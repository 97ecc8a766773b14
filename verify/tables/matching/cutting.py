"""Cut blocks into items: first the rows and columns that have roles of their own, then the body that is left."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from verify.evidence import InputError
from verify.tables.matching.axes import Axis, Universe
from verify.tables.matching.bodies import BY_VARIABLE, Body
from verify.tables.matching.items import Item, Place, Reading, indices
from verify.tables.paste import Block
from verify.tables.words import Role, component_number, role_of_label, role_of_title

MAX_ITEMS = 300

_OF_SPECTRUM = (Role.EIGENVALUE, Role.PROPORTION, Role.CUMULATIVE)
_TESTS = (Role.WILKS, Role.PILLAI, Role.HOTELLING, Role.ROY)
_PROGRAMS_SCALARS = re.compile(r"(Total|Trace|Rho|item complexity) += ")


def find_items(blocks: Sequence[Block], universe: Universe) -> list[Item]:
    found = (item for block in blocks for item in (_inline(block) if block.inline else _items(block, universe)))
    items = list(islice((item for item in found if item.readings and not item.blank.all()), MAX_ITEMS + 1))
    if len(items) > MAX_ITEMS:
        raise InputError(f"the paste is past the limit of {MAX_ITEMS} labelled rows, columns and matrices")
    for item in (item for item in items if item.essential):
        _refuse_unreadable(item)
    return items


def _refuse_unreadable(item: Item) -> None:
    """A cell among its rows and columns that may be a number would otherwise go unchecked."""
    rows, columns = (sorted({place[side] for place in item.places}) for side in (0, 1))
    for cell in (item.block.cells[i][j] for i in rows for j in columns):
        if cell.is_garbled:
            raise InputError(f"line {cell.line} of the paste: {cell.text!r} cannot be read as a number")
        if cell.text.startswith("(") and item.readings[0].shape in ("vc", "oc"):
            raise InputError(
                f"line {cell.line} of the paste: the brackets of {cell.text!r} may mean a minus or emphasis; "
                "write the number with its sign"
            )


def title_role(block: Block) -> tuple[Role | None, bool]:
    """What the nearest line that says anything says, and whether it is a plain title and not code or prose."""
    for distance, line in enumerate(reversed(block.title[-4:])):
        if (role := role_of_title(line)) and (role is not Role.OTHER or distance < 2):
            return role, distance < 2 and len(line.split()) <= 6 and not re.search(r"\w\(|[*/^@%]|<-|=.*\w", line)
    return None, False


def _inline(block: Block) -> Iterator[Item]:
    """A value in running text: "Total = 4.39", "Wilks' lambda = .35" or "λ2 = 0.17"."""
    label = block.rows[0]
    role, number = role_of_label(label), component_number(label)
    if role in _TESTS:
        yield _test_statistic(block, 0, role)
    elif number and role in (Role.EIGENVALUE, Role.CORRELATION):
        yield Item(block, [(0, 0)], [Reading("c", (np.array([number - 1]),))], role, True, True, label=label)
    elif role not in (None, Role.OTHER):
        firm = bool(_PROGRAMS_SCALARS.search(block.title[0]))
        yield Item(block, [(0, 0)], [Reading("", ())], role, firm, firm, label=label)


def _items(block: Block, universe: Universe) -> Iterator[Item]:
    role, firm = title_role(block)
    if role is Role.OTHER:
        return
    row_roles, column_roles = _row_roles(block.rows, universe), _roles(block.columns, universe)
    if role in (*row_roles, *column_roles) and role not in BY_VARIABLE:
        role = None  # The title speaks of that series, and says nothing of the rest.
    rows, columns = ([i for i, own in enumerate(roles) if own is None] for roles in (row_roles, column_roles))
    rows = [i for i in rows if any(cell.is_number for cell in block.cells[i]) or universe.is_name(block.rows[i])]
    row_axes = universe.axes([block.rows[i] for i in rows])
    if block.loose and row_axes and row_axes[0].letter == "v" and Role.CUMULATIVE not in column_roles:
        raise InputError(
            f"line {block.loose[0]} of the paste has fewer numbers than the table has columns, and its spacing does "
            "not show which are blank; align the columns, separate them by tabs, or put a dot in each blank"
        )
    series = {j: own for j, own in enumerate(column_roles) if own and own is not Role.OTHER}
    for j, own in series.items():
        yield _series(block, [(i, j) for i in rows], row_axes, own, block.columns, j)
    panels = _panels(block, columns)
    for panel in panels:
        axes = universe.axes([block.columns[j] for j in panel])
        by_component = any(axis.letter == "c" and axis.how != "foreign" for axis in axes)
        if rows and (not series or by_component or (row_axes and row_axes[0].letter == "v")):
            body = Body(block, rows, panel, row_axes, axes, role, universe)
            yield body.item(firm, rotated=len(panels) == 1 and _is_rotated(block))
        for i, row_role in enumerate(row_roles):
            if row_role in _TESTS and not any(axis.how == "named" for axis in axes):
                yield from [_test_statistic(block, i, row_role)] * (panel is panels[0])
            elif row_role and row_role is not Role.OTHER:
                yield _series(block, [(i, j) for j in panel], axes, row_role, block.rows, i)


def _roles(labels: Sequence[str], universe: Universe) -> list[Role | None]:
    """A name has no role, unless it stands among components: the data may have a variable called u2."""
    numbered = [component_number(label) is not None for label in labels]
    named = [universe.is_name(label) for label in labels]
    of_names = sum(named) >= sum(numbered) and (sum(named) > 1 or not any(numbered))
    pairs = zip(labels, numbered, named, strict=True)
    return [
        None if is_numbered or (is_name and of_names) else role_of_label(label) for label, is_numbered, is_name in pairs
    ]


def _row_roles(labels: Sequence[str], universe: Universe) -> list[Role | None]:
    """A variable may be described as "Percent urban". Rows that complete the list of variables have no role."""
    roles = _roles(labels, universe)
    plain = [
        label for label, role in zip(labels, roles, strict=True) if role is None and component_number(label) is None
    ]
    for size in (len(group) for group in universe.groups):
        if max(size / 2, 2) <= len(plain) < size <= len(labels) and not any(map(str.isdigit, plain)):
            return [None] * size + roles[size:]
    return roles


def _panels(block: Block, columns: Sequence[int]) -> list[list[int]]:
    """Solutions printed side by side, such as unrotated and rotated, each number their components afresh."""
    panels: list[list[int]] = []
    seen: set[int] = set()
    for j in columns:
        label = block.columns[j]
        number = int(label) if re.fullmatch("[0-9]{1,4}", label) else component_number(label)
        if not panels or number in seen:
            panels, seen = [*panels, []], set()
        panels[-1].append(j)
        seen |= set() if number is None else {number}
    return panels


def _is_rotated(block: Block) -> bool:
    title = " ".join(block.title[-2:]).lower()
    titled = re.search(r"(?<![\w-])rotated", title) and not re.search(r"(un|pre|non|not).?rotated", title)
    return bool(titled) or any(re.fullmatch(r"[RT]C[2-9]", label) for label in block.columns)


def _series(
    block: Block, places: Sequence[Place], axes: Sequence[Axis], role: Role, labels: Sequence[str], own: int
) -> Item:
    """A row or a column that has a role of its own; `own` is its position among `labels`."""
    axes = [axis for axis in axes if axis.letter != "o"]
    named = [axis for axis in axes if axis.how == "named"]
    if role in _OF_SPECTRUM and named and named[0].letter == "v":
        named.append(Axis("c", tuple(range(len(places))), "counted"))  # Old SPSS prints them beside the variables.
    axes = named or axes
    kept = [
        n for n, (i, j) in enumerate(places) if block.cells[i][j].is_number and axes and axes[0].places[n] is not None
    ]
    found = ((axis.letter, indices([axis.places[n] for n in kept])) for axis in axes)
    readings = [Reading(letter, (index,)) for letter, index in found if index is not None]
    if role in BY_VARIABLE:
        readings = [Reading("vc", (one.index[0], 0 * one.index[0])) for one in readings if one.shape == "v"]
    is_alone = len(places) == 1 and not named
    if is_alone and kept:
        readings.insert(0, Reading("", ()))
    if role in (Role.EIGENVALUE, Role.EXPLAINED) and any(block.cells[i][j].is_percent for i, j in places):
        role = Role.PROPORTION
    # Once its header is flattened, SAS's table has three columns called "Correlation", one of them adjusted.
    is_vague = role is Role.CORRELATION and labels.count(labels[own]) > 1
    is_vague |= role is Role.TOTAL and labels is block.rows  # A footer may total anything.
    firm = not (is_alone or is_vague) and any(axis.how != "foreign" for axis in axes)
    # SPSS prints the same three columns for each stage, and those of the rotation last.
    last_total = max((n for n, label in enumerate(labels) if label == "Total"), default=len(labels))
    rotated = "rotation sums" in " ".join(block.title).lower() and own >= last_total > 0
    return Item(block, [places[n] for n in kept], readings, role, firm, firm, rotated, label=labels[own])


def _test_statistic(block: Block, row: int, role: Role | None) -> Item:
    """The first number of a row such as "Wilks' lambda .35 9 34.2 2.05 .06"; a title may say which roots it tests."""
    column = next((j for j, cell in enumerate(block.cells[row]) if cell.is_number), 0)
    start = re.search(r"(?i)correlations? ([1-9][0-9]?)\b(?!\.)", " ".join(block.title[-1:]))
    readings = [Reading("c", (np.array([int(start[1]) - 1 if start else 0]),))]
    if block.inline and not start:  # Running text may speak of any of the tests.
        readings += [Reading("c", (np.array([later]),)) for later in range(1, 5)]
    is_value = not re.search(r"(?i)\bf\b|chi|\bp\b|sig|df", f"{block.rows[row]} {block.columns[column]}")
    return Item(block, [(row, column)], readings, role, is_value, is_value, label=block.rows[row])
