"""From a case to its audit: read the input and the paste, then judge the table against the input or itself."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from verify.certified.threads import few_threads
from verify.evidence import InputError, Verdict
from verify.tables.analyses.source import MAX_VARIABLES, Source, from_data, from_entries, from_matrix, variables_of
from verify.tables.cases import Case
from verify.tables.consistency.checking import check_consistency
from verify.tables.consistency.matrices import printed_matrices
from verify.tables.judging.verdict import judge
from verify.tables.marks import Audit, Mark, Status, counted
from verify.tables.matching.axes import Universe
from verify.tables.matching.cutting import find_items, title_role
from verify.tables.matching.items import Item
from verify.tables.paste import Block, Paste, read_paste
from verify.tables.statements import Stated, stated_by_user, stated_in
from verify.tables.words import Names, Role, component_number, role_of_label
from verify.tables.zeros import allowing_for_zeros


def audit_case(case: Case) -> tuple[Paste, Audit]:
    # Printed numbers are arbitrary, and a quotient or root that is undefined is dealt with where it is used.
    with np.errstate(all="ignore"):
        if case.data is None and case.matrix is None:
            return _by_itself(case)
        chosen = [*case.x, *case.y] if case.x and case.y else case.columns
        if chosen or not (listed := _listed_variables(case)):
            return _against_input(case, chosen)
        # A table that lists only some of the variables is either an excerpt, or an analysis of just those.
        outcomes, refusals = [], []
        for columns in (listed, None):
            try:
                outcomes.append(_against_input(case, columns, guessed=bool(columns)))
            except InputError as refusal:
                refusals.append(refusal)
                continue
            if columns:
                outcomes[-1][1].notes.append(f"Only the {len(columns)} variables that the table lists were used.")
            if outcomes[-1][1].verdict is Verdict.PASS:
                break
        if refusals and not any(audit.convention for _, audit in outcomes):
            raise refusals[-1]
        return max(outcomes, key=lambda outcome: outcome[1].count(Status.AGREES) + outcome[1].count(Status.ROUNDING))


def _listed_variables(case: Case) -> list[str]:
    variables = variables_of(case.data, case.matrix, case.hints)
    names = Names(variables)
    blocks = read_paste(case.lines, names).blocks
    places = {names.find(label) for block in blocks for label in (*block.rows, *block.columns)} - {None}
    return [name for place, name in enumerate(variables) if place in places] if 1 < len(places) < len(variables) else []


def _stated(case: Case, paste: Paste) -> Stated:
    return stated_by_user(stated_in((text for _, text in paste.prose), case.printed), case.program, case.convention)


def _against_input(case: Case, columns: Sequence[str] | None, guessed: bool = False) -> tuple[Paste, Audit]:
    """`guessed` says that the columns are only those that the table lists, which may be an excerpt."""
    source = (
        from_matrix(case.matrix, columns, case.exact, case.hints)
        if case.data is None
        else from_data(case.data, columns, case.hints)
    )
    size, split = len(source.variables), len(case.x or ())
    paste = read_paste(case.lines, Names([*source.variables, *dict.fromkeys(source.labels)]))
    groups = [range(split), range(split, size), range(size)] if split else [range(size)]
    universe = Universe(Names(source.variables), groups, Names(source.labels), source.origins)
    items, stated = find_items(paste.blocks, universe), _stated(case, paste)

    def audit_of(items: Sequence[Item]) -> Audit:
        audit = judge(case.method, source, split, items, stated)
        if audit.verdict is not Verdict.UNDECIDED:
            return audit
        return _with_own_relations(audit, check_consistency(case.method, items, stated, None if guessed else size))

    with few_threads((size, size)):
        audit = allowing_for_zeros(audit_of, items, stated)
    audit.notes.insert(0, _about(source))
    return paste, audit


def _with_own_relations(audit: Audit, alone: Audit) -> Audit:
    """A table that the input leaves in doubt may still contradict itself, which may settle which cell is wrong."""
    if alone.verdict is not Verdict.FAIL:
        return audit
    doubted = [cell for cell, mark in audit.marks.items() if mark.status is Status.UNSURE]
    if len(doubted) == 1 and doubted[0] in alone.marks and alone.marks[doubted[0]].status is not Status.AGREES:
        audit.marks[doubted[0]] = Mark(Status.WRONG, audit.marks[doubted[0]].expected)
        return replace(audit, verdict=Verdict.FAIL, reason=audit.tally, notes=audit.notes + alone.notes)
    return replace(alone, notes=[f"Against the input it is undecided: {audit.reason}.", *alone.notes])


def _about(source: Source) -> str:
    rows = f", {counted(source.count, 'row')}" if source.count else ""
    dropped = f"; {counted(source.dropped, 'row')} with missing values dropped" if source.dropped else ""
    return f"Input: {source.name}, {counted(len(source.variables), 'variable')}{rows}{dropped}."


def _by_itself(case: Case) -> tuple[Paste, Audit]:
    paste = read_paste(case.lines, Names([]))
    variables = _own_variables(paste.blocks)
    if any(variables):
        paste = read_paste(case.lines, Names(variables))
    universe = Universe(Names(variables or [""] * MAX_VARIABLES), [range(len(variables))], strict=False)
    items, stated = find_items(paste.blocks, universe), _stated(case, paste)

    def audit_of(items: Sequence[Item]) -> Audit:
        audit = check_consistency(case.method, items, stated, len(case.columns or ()) or None)
        return audit if audit.count(Status.WRONG) else _against_own_matrix(case, items, stated) or audit

    return paste, allowing_for_zeros(audit_of, items, stated)


def _against_own_matrix(case: Case, items: Sequence[Item], stated: Stated) -> Audit | None:
    """If the paste prints its matrix too, that is input for the rest, provided that it explains the rest."""
    for item, values, units in printed_matrices(items):
        rest = [other for other in items if other.readings[0].shape != "vv"]
        if case.method == "cca" or item.readings[0].shape != "vv" or not rest or len(values) > MAX_VARIABLES:
            continue
        names = tuple(str(number) for number in range(1, len(values) + 1))
        try:
            source = from_entries(f"the matrix on line {item.block.line}", names, values, units, case.exact)
        except InputError:
            continue
        audit = judge(case.method, source, 0, rest, stated)
        if audit.verdict is not Verdict.UNDECIDED and (
            audit.verdict is Verdict.FAIL or not check_consistency(case.method, [item], stated).notes
        ):
            audit.notes.insert(0, _about(source))
            return audit
    return None


def _own_variables(blocks: Sequence[Block]) -> list[str]:
    """Without data, the variables are the rows of the longest block that lists any."""
    lists: list[list[str]] = [[]]
    for block in blocks:
        role = title_role(block)[0]
        by_component = any(component_number(label) is not None or label.isdigit() for label in block.columns)
        has_communalities = any(role_of_label(label) is Role.COMMUNALITY for label in block.columns)
        titled = role in (Role.LOADINGS, Role.VECTORS, Role.CORRELATION, Role.COVARIANCE)
        if role not in (Role.SCORES, Role.PHI, Role.OTHER) and (by_component or has_communalities or titled):
            plain = [row for row, label in enumerate(block.rows) if role_of_label(label) is None]
            labels = block.rows[plain[0] : plain[-1] + 1] if plain else ()
            if len(labels) > 1 and not all(label.startswith(("PC", "Comp", "Factor", "Prin")) for label in labels):
                lists.append([label if not label.isdigit() else "" for label in labels])
    return max(lists, key=lambda labels: (len(labels), any(labels)))
