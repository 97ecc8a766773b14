"""A table of numbers as it was read."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.datafiles.spelling import as_fraction, last_unit
from verify.evidence import InputError

#: A chunk holds about this many cells, so that memory does not grow with the rows.
CHUNK_CELLS = 2**19
#: The most cells that are held at once: as machine numbers, and as text or Python numbers, which are far larger.
MAX_CELLS, MAX_OBJECTS = 50_000_000, 10_000_000


@dataclass(frozen=True, eq=False)
class Data:
    """The number columns of a file, or of one chunk of it. `verify.certified` takes it as it is."""

    #: The file's name, for messages.
    source: str
    #: The names of the number columns; without a header, their positions "1", "2", ...
    columns: tuple[str, ...]
    #: Rows by columns: floats, integers, or objects (decimal text with a point, and Python numbers).
    cells: NDArray[Any]
    #: True where a cell is missing; `cells` holds no meaningful value there.
    missing: NDArray[np.bool_]
    #: The number of each row as the user sees it: its line in a text file, counted from 1.
    lines: NDArray[np.int64]
    #: The text columns by name, which label the rows.
    texts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: Whether `columns` came from the file.
    named: bool = True
    #: The lines above the table, which were passed over.
    title: tuple[str, ...] = ()
    #: Whether this is a matrix of which only one triangle was given.
    mirrored: bool = False
    #: Whether every cell is known to be plain decimal text, which spares a second check.
    plain: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.cells), len(self.columns)

    @property
    def labels(self) -> tuple[str, ...] | None:
        """One label a row, its text cells joined by spaces; None if there is no text column."""
        return tuple(" ".join(words).strip() for words in zip(*self.texts.values(), strict=True)) or None

    def place(self, row: int, column: int) -> str:
        return place(self.source, int(self.lines[row]), self.columns[column])

    def require_complete(self) -> "Data":
        """The data itself, or `InputError` naming the first missing cell."""
        if self.missing.any():
            row, column = np.argwhere(self.missing)[0]
            if self.missing[row].all() and self.labels and self.labels[row] and len(self.columns) > 1:
                note = self.labels[row][:40]
                raise InputError(f"{self.source}, row {self.lines[row]}: all values are missing beside {note!r}")
            raise InputError(f"{self.place(row, column)}: the value is missing (empty, NA or NaN)")
        return self

    def complete_rows(self) -> tuple["Data", int]:
        """The rows with no missing cell, and how many others there were."""
        if not self.missing.any():
            return self, 0
        kept = np.flatnonzero(~self.missing.any(axis=1)).tolist()
        texts = {name: [words[row] for row in kept] for name, words in self.texts.items()}
        rest = replace(self, cells=self.cells[kept], missing=self.missing[kept], lines=self.lines[kept], texts=texts)
        return rest, len(self.cells) - len(kept)

    def select(self, names: Sequence[str]) -> "Data":
        """The named columns in the order given, ignoring case."""
        chosen = choose_columns(self.columns, names, self.source)
        columns = tuple(self.columns[index] for index in chosen)
        return replace(self, columns=columns, cells=self.cells[:, chosen], missing=self.missing[:, chosen])

    def fractions(self) -> list[list[Fraction]]:
        """The exact values, by rows. Missing cells are refused."""
        rows = self.require_complete().cells.tolist()
        for i, row in enumerate(rows):
            for j, cell in enumerate(row):
                try:
                    row[j] = as_fraction(cell)
                except ValueError as error:
                    raise InputError(f"{self.place(i, j)}: {error}") from None
        return list(rows)

    def floats(self) -> NDArray[np.float64]:
        """The values rounded to float64. Missing cells are refused."""
        return np.array(self.fractions(), dtype=float).reshape(self.shape)

    def units(self) -> list[list[Fraction]]:
        """The last printed unit of each cell, 1/100 for `0.80`; zero where the file holds binary numbers."""
        return [[last_unit(cell) for cell in row] for row in self.require_complete().cells.tolist()]


def place(source: str, line: int, column: str) -> str:
    return f"{source}, row {line}, column {column}"


def choose_columns(columns: Sequence[str], wanted: Sequence[str], source: str = "the data") -> list[int]:
    """The positions of the wanted names. Case and outer spaces are ignored unless only they tell two names apart."""
    folded = defaultdict(list)
    for index, column in enumerate(columns):
        folded[column.strip().casefold()].append(index)
    chosen: dict[int, str] = {}
    for name in wanted:
        alike = folded[name.strip().casefold()]
        found = [index for index in alike if columns[index] == name] or alike
        if not found:
            listed = ", ".join(columns[:30]) + (", ..." if len(columns) > 30 else "")
            raise InputError(f"{source} has no column {name!r}; its columns are {listed}")
        if len(found) > 1:
            raise InputError(f"{source} has {len(found)} columns named {name!r}")
        if found[0] in chosen:
            raise InputError(f"column {name!r} is chosen twice")
        chosen[found[0]] = name
    return list(chosen)


def gathered(stream: Iterable[Data]) -> Data:
    """All the chunks as one."""
    chunks, size = [], 0
    for chunk in stream:
        chunks.append(chunk)
        size += chunk.cells.size
        if size > (most := MAX_OBJECTS if chunk.cells.dtype == object else MAX_CELLS):
            raise InputError(f"{chunk.source} is past the limit of {most:,} numbers for a table that is held whole")
    first = chunks[0]
    if len(chunks) == 1:
        return first
    # Promotion to a common numeric type could round large integers.
    common = first.cells.dtype if all(chunk.cells.dtype == first.cells.dtype for chunk in chunks) else object
    return replace(
        first,
        cells=np.concatenate([chunk.cells.astype(common, copy=False) for chunk in chunks]),
        missing=np.concatenate([chunk.missing for chunk in chunks]),
        plain=all(chunk.plain for chunk in chunks),
        lines=np.concatenate([chunk.lines for chunk in chunks]),
        texts={
            name: [word for chunk in chunks for word in chunk.texts.get(name, [""] * len(chunk.cells))]
            for name in first.texts
        },
    )
