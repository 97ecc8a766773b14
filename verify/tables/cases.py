"""A case is one table with its input and what is stated about it, from arguments or from a case file."""

import os
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from verify.datafiles.reading import reading
from verify.evidence import InputError
from verify.tables.analyses.source import Hints
from verify.tables.paste import MAX_CHARACTERS, Line, read_lines

METHODS = ("pca", "factor", "cca")
CASE_FORMAT = 1

Variables = Sequence[str] | str | None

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


@dataclass(frozen=True)
class Case:
    method: str
    #: The text of the paste.
    printed: str
    data: Any = None
    matrix: Any = None
    columns: Sequence[str] | None = None
    x: Sequence[str] | None = None
    y: Sequence[str] | None = None
    program: str | None = None
    convention: Mapping[str, Any] = field(default_factory=dict)
    exact: bool = False
    hints: Hints = field(default_factory=Hints)
    title: str = ""

    def __post_init__(self) -> None:
        has_input = self.data is not None or self.matrix is not None
        if self.method not in METHODS:
            raise InputError(f"the method must be one of {', '.join(METHODS)}, not {self.method!r}")
        if self.data is not None and self.matrix is not None:
            raise InputError("give the data or the matrix, not both")
        if self.hints.header is not None and self.data is None:
            raise InputError("--header and --no-header are for --data")
        if self.hints != Hints() and not has_input:
            raise InputError("--decimal and --sheet are for --data or --matrix")
        if self.method == "cca" and has_input and not (self.x and self.y):
            raise InputError("cca needs the two sets of variables: --x a,b --y c,d")
        if self.method == "cca" and self.columns:
            raise InputError("cca takes its variables from --x and --y, not --columns")
        if self.method != "cca" and (self.x or self.y):
            raise InputError(f"--x and --y are for cca; choose the variables of {self.method} with --columns")

    @cached_property
    def lines(self) -> list[Line]:
        """They are gathered into blocks more than once, as more names become known."""
        return read_lines(self.printed)


def variable_names(names: Variables) -> list[str] | None:
    if names is None:
        return None
    listed = [name.strip() for name in names.split(",")] if isinstance(names, str) else [str(name) for name in names]
    if not listed or not all(listed):
        raise InputError(f"the list of variables {names!r} has an empty name")
    return listed


def named_paste(printed: str | os.PathLike[str], folder: Path) -> tuple[str, str]:
    """A name for the table, and its text. One line with no number in it is a file's name, whether or not it exists."""
    if not isinstance(printed, str | os.PathLike):
        raise InputError(f"printed must be the table's text or its file, not a {type(printed).__name__}")
    if isinstance(printed, str):
        is_file = "\n" not in printed and os.path.isfile(folder / printed.replace("\0", ""))
        has_number = any(word.strip("[](),")[-1:].isdigit() for word in printed.split())
        if not is_file and ("\n" in printed or not printed or has_number):
            return "table", printed
    return str(printed), _text_of(folder / printed)


def _text_of(path: Path) -> str:
    with reading(path), path.open(encoding="utf-8-sig") as file:
        return file.read(MAX_CHARACTERS + 1)


def case_files(path: Path) -> Iterator[Path]:
    if path.is_dir():
        if not (files := sorted(file for file in path.rglob("*.toml") if file.name != "pyproject.toml")):
            raise InputError(f"{path} holds no case file (*.toml)")
        yield from files
    elif path.suffix.lower() == ".toml":
        yield path
    else:
        raise InputError(f"{str(path)!r} is not a method ({', '.join(METHODS)}), a case file (*.toml) or a folder")


def read_case(file: Path) -> Case:
    if len(text := _text_of(file)) > MAX_CHARACTERS:
        raise InputError(f"it is past the limit of {MAX_CHARACTERS:,} characters")
    try:
        keys = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(str(error)) from None
    except RecursionError:
        raise InputError("its brackets are nested too deeply") from None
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
    data, matrix = (file.parent / keys[key] if key in keys else None for key in ("data", "matrix"))
    columns, x, y = (variable_names(keys.get(key)) for key in ("columns", "x", "y"))
    text = named_paste(keys["printed"], file.parent)[1]
    hints = Hints(keys.get("header"), keys.get("decimal"), keys.get("sheet"))
    plain = {key: keys[key] for key in ("convention", "exact", "title") if key in keys}
    return Case(keys["method"].lower(), text, data, matrix, columns, x, y, program=keys.get("as"), hints=hints, **plain)
