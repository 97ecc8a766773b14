"""Read someone else's values and vectors."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from verify.certified.sources import Decimals, powers_of_ten
from verify.certified.spectra import Array, Cca, Pca, Spectrum, Svd, exact
from verify.datafiles import last_unit, read_data
from verify.datafiles.reading import reading
from verify.evidence import InputError

_VARIANCES = ("values", "variances", "eigenvalues", "explained_variance_")
_VALUES = {
    Spectrum: _VARIANCES,
    Pca: _VARIANCES,
    Svd: ("values", "s", "singular_values_"),
    Cca: ("values", "correlations"),
}
#: For each key, its side (0 is the right or only one) and whether the vectors are its rows.
_VECTORS = {
    **dict.fromkeys(("vectors", "eigenvectors", "v", "x_weights"), (0, False)),
    **dict.fromkeys(("components", "components_", "vt", "vh"), (0, True)),
    **dict.fromkeys(("u", "y_weights"), (1, False)),
}
_POSITIONS = ("pc", "component", "dim", "dimension", "index", "number", "rank", "i", "k")
MAX_ENTRIES = 1_000_000
MAX_BYTES = 2**26
_FULL_PRECISION = 10**14
_MOST_PLACES = 400


@dataclass(frozen=True)
class Numbers:
    key: str
    #: Exact values, and the most that printing can have moved each. Vectors may be scaled, all by one factor.
    exact: Array
    rounding: Array


@dataclass(frozen=True)
class Theirs:
    values: Numbers
    #: By side, one vector a column.
    vectors: dict[int, Numbers]
    unchecked: tuple[str, ...]
    #: The machine epsilon of their numbers.
    epsilon: float


def read(against: Any, kind: type[Spectrum]) -> Theirs:
    """`kind` says which values are meant: a fitted model holds both variances and singular values."""
    named = {str(key).lower(): value for key, value in _by_name(against).items() if value is not None}
    key = next((key for key in _VALUES[kind] if key in named), None)
    if key is None:
        raise InputError(
            f"the result to compare needs one of the keys {', '.join(_VALUES[kind])}, but has {', '.join(named)[:200]}"
        )
    values = _numbers(key, named[key], 1)
    vectors: dict[int, Numbers] = {}
    for name, (side, as_rows) in _VECTORS.items():
        if name in named and side not in vectors and not isinstance(named[name], Mapping):
            found = _numbers(name, named[name], 2)
            vectors[side] = Numbers(name, found.exact.T, found.rounding.T) if as_rows else found
    used = {key, *(numbers.key for numbers in vectors.values())}
    single = any(getattr(named[name], "dtype", None) == np.float32 for name in used)
    unchecked = () if hasattr(against, "fit") else tuple(name for name in named if name not in used)
    return Theirs(values, vectors, unchecked, 2.0**-23 if single else 2.0**-52)


def _by_name(against: Any) -> Mapping[Any, Any]:
    if isinstance(against, str | os.PathLike):
        return _from_file(Path(against))
    if hasattr(against, "_asdict"):
        return dict(against._asdict())
    if hasattr(against, "fit"):
        return dict(vars(against))
    if isinstance(against, tuple) and len(against) in (2, 3) and np.ndim(against[-1]) == 2:
        return dict(zip(("values", "vectors") if len(against) == 2 else ("u", "s", "vt"), against, strict=True))
    return against if isinstance(against, Mapping) else {"values": against}


def _from_file(path: Path) -> Mapping[Any, Any]:
    if path.suffix.lower() not in (".json", ".npz"):
        data = read_data(path).require_complete()
        numbered = data.shape[1] > 1 and data.columns[0].lower() in _POSITIONS
        table = data.cells[:, int(numbered) :]
        if 1 in table.shape:
            return {"values": table.ravel()}
        return {"values": table[:, 0], "components": table[:, 1:]}
    with reading(path):
        if path.suffix.lower() == ".npz":
            with np.load(path) as archive:
                _check_bytes(path, sum(member.file_size for member in archive.zip.infolist()))
                return dict(archive)
        _check_bytes(path, path.stat().st_size)
        try:
            return _by_name_in_json(json.loads(path.read_text(encoding="utf-8-sig"), parse_float=str, parse_int=str))
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(f"{path} is not valid JSON: {error}") from None


def _check_bytes(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path} holds {size:,} bytes, which is past the limit of {MAX_BYTES >> 20} MB")


def _by_name_in_json(content: Any) -> Mapping[Any, Any]:
    return content if isinstance(content, dict) else {"values": content}


def check_size(key: str, entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise InputError(f"comparing {key!r} takes {entries:,} entries, which is past the limit of {MAX_ENTRIES:,}")


def _numbers(key: str, given: Any, dimensions: int) -> Numbers:
    check_size(key, getattr(given, "size", 0))
    binary = type(given) is np.ndarray and given.dtype in ("f4", "f8") and given.ndim == dimensions == 2
    if binary and given.size and np.isfinite(given).all():
        return Numbers(key, given.astype(float), np.zeros(given.shape, bool))
    cells = np.array(given.tolist() if hasattr(given, "tolist") else given, dtype=object)
    if dimensions == 1 and max(cells.shape, default=1) == cells.size:
        cells = cells.ravel()
    if cells.ndim != dimensions or not cells.size:
        raise InputError(f"{key!r} must be a {'list' if dimensions == 1 else 'matrix'} of numbers")
    check_size(key, cells.size)
    if dimensions == 2 and (scaled := _as_integers(key, cells)):
        return scaled
    numbers, units = np.empty_like(cells), np.empty_like(cells)
    for index, cell in np.ndenumerate(cells):
        try:
            numbers[index], units[index] = exact(cell), last_unit(cell)
        except ValueError as error:
            raise InputError(f"{key}{list(index)}: {error}") from None
    return Numbers(key, numbers, _true_units(numbers, units, 1) / 2)


def _as_integers(key: str, cells: Array) -> Numbers | None:
    """Decimal text in halves of its finest unit, which spares a fraction for each entry."""
    decimals = Decimals.of(cells)
    if decimals is None or abs(decimals.powers).max() > _MOST_PLACES:
        return None
    lowest = min(int(decimals.powers.min()), 0)
    numbers, units = (2 * scale(decimals.powers - lowest) for scale in (decimals.times_ten_to, powers_of_ten))
    return Numbers(key, numbers, _true_units(numbers, units, 2 * 10**-lowest) // 2)


def _true_units(numbers: Array, units: Array, one: int) -> Array:
    """The last printed units, allowing for programs that leave off trailing zeros."""
    sizes, finest = abs(numbers), np.array(units.min(), dtype=object)
    if ((units > 0) & (sizes >= _FULL_PRECISION * units)).any():
        return np.where(sizes < 1000 * units, 0 * units, units)  # Beside 1.3000000000000003, 1.5 is not rounded.
    return np.where((numbers % one == 0) & (10 * finest < one), finest, units)
