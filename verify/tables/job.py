"""The public functions: check one table, or the case files that describe many."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from verify.document import Block, Heading, Table, Text
from verify.evidence import Finding, InputError, Result, Verdict, allowed_seconds
from verify.tables.analyses.source import Hints
from verify.tables.auditing import audit_case
from verify.tables.cases import METHODS, Case, Variables, case_files, named_paste, read_case, variable_names
from verify.tables.marks import Audit
from verify.tables.paste import Paste
from verify.tables.presenting import blocks_of, finding_of
from verify.workers import patience, run_each

TIME_LIMIT = 120.0

Report = tuple[Finding, list[Block]]


def check_table(
    method: str | os.PathLike[str],
    printed: str | os.PathLike[str] | None = None,
    *,
    data: Any = None,
    matrix: Any = None,
    columns: Variables = None,
    x: Variables = None,
    y: Variables = None,
    program: str | None = None,
    exact: bool = False,
    header: bool | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    time_limit: float = TIME_LIMIT,
    jobs: int | None = None,
    **convention: Any,
) -> Result:
    """Audit a printed table of `pca`, `factor` or `cca`. A case file or a folder of them may stand for all arguments.

    `printed` is the pasted text or its file. `data` or `matrix` is a file, data frame or array; with neither, the table
    is checked against itself. `exact` says that the matrix was not rounded. `program` holds the author to a program's
    conventions, and further keywords state single ones: `cutoff=0.3`, `rotation="varimax"`, `divisor="n"`, and
    `scale="correlation"` for the kind of matrix. `header`, `decimal` and `sheet` settle a doubt about the input's file.
    A table that needs more than `time_limit` seconds is `undecided`; a folder is shared among `jobs` processes.
    """
    if printed is None:
        if str(method).lower() in METHODS:
            raise InputError(f"{method} needs the table to check: --printed FILE")
        given = [data, matrix, columns, x, y, program, header, decimal, sheet]
        if exact or convention or any(option is not None for option in given):
            raise InputError("a case file holds its own options; give none beside it, or name a method and the table")
        return check_cases([method], time_limit, jobs)
    name, text = named_paste(printed, Path())
    variables = variable_names(columns), variable_names(x), variable_names(y)
    hints = Hints(header, decimal, sheet)
    case = Case(str(method).lower(), text, data, matrix, *variables, program, convention, exact, hints)
    return _alone(*_checked(name, case, time_limit))


def check_cases(
    paths: Sequence[str | os.PathLike[str]],
    time_limit: float = TIME_LIMIT,
    jobs: int | None = None,
    progress: Callable[[int, int | None], None] | None = None,
) -> Result:
    """Check case files, and every `.toml` file in or under folders. One bad case does not stop the others."""
    files = list(dict.fromkeys(file for path in map(Path, paths) for file in case_files(path)))
    if len(files) == 1:
        return _alone(*_from_file(files[0], time_limit))
    allowed_seconds(time_limit)
    reports: dict[Path, Report] = {}
    for file, outcome in run_each({file: partial(_in_book, file, time_limit) for file in files}, jobs):
        reports[file] = outcome.value or _unjudged(str(file), Verdict.UNDECIDED, f"the check {outcome.reason}")
        if progress:
            progress(len(reports), len(files))
    findings = [reports[file][0] for file in files]
    blocks = [block for file in files for block in reports[file][1]]
    rows: list[list[str | Text]] = [[one.id, Text(one.verdict, one.verdict.tone), one.reason] for one in findings]
    overall = Verdict.overall(finding.verdict for finding in findings)
    passed = sum(finding.verdict is Verdict.PASS for finding in findings)
    blocks += [Heading("All tables", 1), Table(("case", "verdict", "why"), rows)]
    return Result("Tables", findings, [*blocks, Text(f"{overall}: {passed} of {len(files)} tables pass", overall.tone)])


def _in_book(file: Path, time_limit: float) -> Report:
    """Among many, only a table that is judged and does not pass is reported in full."""
    try:
        finding, blocks = _from_file(file, time_limit)
    except InputError as error:
        return _unjudged(str(file), Verdict.ERROR, str(error))[0], []
    return finding, [] if finding.verdict is Verdict.PASS else blocks


def _from_file(file: Path, time_limit: float) -> Report:
    try:
        return _checked(str(file), read_case(file), time_limit)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def _checked(name: str, case: Case, time_limit: float) -> Report:
    try:
        # A timer and not a worker, which would cost a small table more than its check does.
        with patience(allowed_seconds(time_limit)):
            paste, audit = audit_case(case)
    except TimeoutError:
        return _unjudged(name, Verdict.UNDECIDED, f"the check ran out of time after {time_limit:.3g} s (--time-limit)")
    finding = finding_of(name, paste, audit)
    return finding, [Heading(case.title or name, 1), *blocks_of(finding, paste, audit)]


def _unjudged(name: str, verdict: Verdict, reason: str) -> Report:
    finding = finding_of(name, Paste([], [], []), Audit(verdict, reason))
    return finding, [Heading(name, 1), Text(f"{verdict}: {reason}", verdict.tone)]


def _alone(finding: Finding, blocks: list[Block]) -> Result:
    extra = {key: finding.extra[key] for key in ("convention", "cells_checked", "wrong_cells")}
    return Result(f"Table {finding.id}", [finding], blocks, extra=extra)
