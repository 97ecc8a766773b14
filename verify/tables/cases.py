"""The public functions: check one table, or the case files that describe many."""

import os
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from verify.datafiles.reading import reading
from verify.document import Block, Heading, Table, Text
from verify.evidence import Finding, InputError, Result, Verdict
from verify.tables.analyses.source import Hints
from verify.tables.auditing import METHODS, Case, audit_case
from verify.tables.paste.blocks import MAX_CHARACTERS
from verify.tables.presenting import blocks_of, finding_of

CASE_FORMAT = 1

Names = Sequence[str] | str | None

_KEYS: dict[str, tuple[type, ...]] = {
    "format": (int,),
    "title": (str,),
    "source": (str,),
    "method": (str,),
    "printed": (str,),
    "data": (str,),
    "matrix": (str,),
    "columns": (list, str),
    "x": (list, str),
    "y": (list, str),
    "as": (str,),
    "exact": (bool,),
    "header": (bool,),
    "decimal": (str,),
    "sheet": (str,),
    "convention": (dict,),
}
_TYPE_NAMES = {int: "a whole number", str: "text", list: "a list of names", bool: "true or false", dict: "a table"}


def check_table(
    method: str | os.PathLike[str],
    printed: str | os.PathLike[str] | None = None,
    *,
    data: Any = None,
    matrix: Any = None,
    columns: Names = None,
    x: Names = None,
    y: Names = None,
    program: str | None = None,
    exact: bool = False,
    header: bool | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    **convention: Any,
) -> Result:
    """Audit a printed table of `pca`, `factor` or `cca`. A case file or a folder of them may stand for all arguments.

    `printed` is the pasted text or its file. `data` or `matrix` is a file, data frame or array; with neither, the table
    is checked against itself. `exact` says that the matrix was not rounded. `program` holds the author to a program's
    conventions, and further keywords state single ones: `cutoff=0.3`, `rotation="varimax"`, `divisor="n"`, and
    `scale="correlation"` for the kind of matrix. `header`, `decimal` and `sheet` settle a doubt about the input's file.
    """
    if printed is None:
        if str(method).lower() in METHODS:
            raise InputError(f"{method} needs the table to check: --printed FILE")
        return check_cases([method])
    name, text = _paste(printed, Path())
    variables = _names(columns), _names(x), _names(y)
    case = Case(
        str(method).lower(), text, data, matrix, *variables, program, convention, exact, Hints(header, decimal, sheet)
    )
    return _alone(*_checked(name, case))


def check_cases(
    paths: Sequence[str | os.PathLike[str]], progress: Callable[[int, int | None], None] | None = None
) -> Result:
    """Check case files, and every `.toml` file in or under folders. One bad case does not stop the others."""
    files = [file for path in map(Path, paths) for file in _case_files(path)]
    if len(files) == 1:
        return _alone(*_from_file(files[0]))
    findings: list[Finding] = []
    blocks: list[Block] = []
    for file in files:
        try:
            finding, report = _from_file(file)
        except InputError as error:
            nothing: dict[str, Any] = {"convention": None, "cells_checked": 0, "wrong_cells": []}
            finding, report = Finding(str(file), Verdict.ERROR, reason=str(error), extra=nothing), []
        findings.append(finding)
        blocks += report if finding.verdict is not Verdict.PASS else []
        if progress:
            progress(len(findings), len(files))
    rows: list[list[str | Text]] = [[one.id, Text(one.verdict, one.verdict.tone), one.reason] for one in findings]
    overall = Verdict.overall(finding.verdict for finding in findings)
    passed = sum(finding.verdict is Verdict.PASS for finding in findings)
    blocks += [Heading("All tables", 1), Table(("Case", "Verdict", "Why"), rows)]
    return Result("Tables", findings, [*blocks, Text(f"{overall}: {passed} of {len(files)} tables pass", overall.tone)])


def _checked(name: str, case: Case, title: str = "") -> tuple[Finding, list[Block]]:
    paste, audit = audit_case(case)
    finding = finding_of(name, paste, audit)
    return finding, [Heading(title or name, 1), *blocks_of(finding, paste, audit)]


def _alone(finding: Finding, blocks: list[Block]) -> Result:
    extra = {key: finding.extra[key] for key in ("convention", "cells_checked", "wrong_cells")}
    return Result(f"Table {finding.id}", [finding], blocks, extra=extra)


def _names(names: Names) -> list[str] | None:
    if names is None:
        return None
    listed = [name.strip() for name in names.split(",")] if isinstance(names, str) else [str(name) for name in names]
    if not listed or not all(listed):
        raise InputError(f"the list of variables {names!r} has an empty name")
    return listed


def _paste(printed: str | os.PathLike[str], folder: Path) -> tuple[str, str]:
    """A name for the table, and its text. One line with no number in it is a file's name, whether or not it exists."""
    if not isinstance(printed, str | os.PathLike):
        raise InputError(f"printed must be the table's text or its file, not a {type(printed).__name__}")
    if isinstance(printed, str):
        is_file = "\n" not in printed and os.path.isfile(folder / printed.replace("\0", ""))
        if not is_file and (
            "\n" in printed or not printed or any(word.strip("[](),")[-1:].isdigit() for word in printed.split())
        ):
            return "table", printed
    return str(printed), _text_of(folder / printed)


def _text_of(path: Path) -> str:
    with reading(path), path.open(encoding="utf-8-sig") as file:
        return file.read(MAX_CHARACTERS + 1)


def _case_files(path: Path) -> Iterator[Path]:
    if path.is_dir():
        if not (files := sorted(file for file in path.rglob("*.toml") if file.name != "pyproject.toml")):
            raise InputError(f"{path} holds no case file (*.toml)")
        yield from files
    elif path.suffix.lower() == ".toml":
        yield path
    else:
        raise InputError(f"{str(path)!r} is not a method ({', '.join(METHODS)}), a case file (*.toml) or a folder")


def _from_file(file: Path) -> tuple[Finding, list[Block]]:
    text = _text_of(file)
    try:
        keys = tomllib.loads(text)
        return _checked(str(file), _case(keys, file.parent), keys.get("title", ""))
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{file}: {error}") from None


def _case(keys: Mapping[str, Any], folder: Path) -> Case:
    if keys.get("format", CASE_FORMAT) != CASE_FORMAT:
        raise InputError(f"format {keys['format']!r} is not known; this version reads format {CASE_FORMAT}")
    for key, value in keys.items():
        if key not in _KEYS:
            raise InputError(f"unknown key {key!r}; the keys are {', '.join(_KEYS)}")
        if not isinstance(value, _KEYS[key]):
            raise InputError(f"{key} must be {_TYPE_NAMES[_KEYS[key][0]]}")
    for key in ("method", "printed"):
        if key not in keys:
            raise InputError(f"the key {key!r} is missing")
    data, matrix = (folder / keys[key] if key in keys else None for key in ("data", "matrix"))
    columns, x, y = (_names(keys.get(key)) for key in ("columns", "x", "y"))
    text = _paste(keys["printed"], folder)[1]
    stated = keys.get("as"), keys.get("convention", {}), keys.get("exact", False)
    hints = Hints(keys.get("header"), keys.get("decimal"), keys.get("sheet"))
    return Case(keys["method"].lower(), text, data, matrix, columns, x, y, *stated, hints)
