"""Rows of data, a block at a time, from memory, a file, an iterator of chunks or Dask."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, groupby, zip_longest
from operator import add
from typing import Any

from verify.certified import limits
from verify.certified.gram import BLOCK_ROWS, Moments, moments_of
from verify.certified.inputs import Given, given
from verify.certified.sources import Source, joined
from verify.datafiles import Progress, read_chunks
from verify.evidence import InputError

_BLOCK_CELLS = 2**24


@dataclass(frozen=True)
class Block:
    """Some rows of one data set, or of several side by side."""

    rows: Source
    names: tuple[str, ...] | None
    widths: tuple[int, ...]


def moments(X: Any, *, progress: Progress | None = None) -> Moments:
    """The exact count, sums and centred Gram matrix of data whose rows are observations.

    `X` is anything that `eigh` takes, an iterator of such chunks of rows, or a Dask array or frame. Memory does not
    grow with the rows, and the result does not depend on how they are cut. `progress(done, total)` hears of each step.
    """
    return moments_for(X, None, progress)


def moments_for(X: Any, digits: int | None, progress: Progress | None = None) -> Moments:
    return dask_moments([X])[0] if is_dask(X) else total(blocks([X], progress), digits)


def total(parts: Iterable[Block], digits: int | None) -> Moments:
    """Too many variables for the `digits` that will be asked of the moments are refused at the first block."""
    return reduce(add, (moments_of(rows, names) for rows, names in _batches(parts, digits)))


def _batches(parts: Iterable[Block], digits: int | None) -> Iterator[tuple[Source, tuple[str, ...] | None]]:
    """Adding moments costs about as much as `size` rows do, so blocks with fewer rows are joined first."""
    for (_, size, names), alike in groupby(parts, lambda part: (type(part.rows), part.rows.shape[1], part.names)):
        limits.check_variables(size, digits)
        held: list[Source] = []
        count = 0
        for block in alike:
            if held and count + block.rows.shape[0] > 2 * size:
                yield joined(held, axis=0), names
                held, count = [], 0
            held.append(block.rows)
            count += block.rows.shape[0]
        yield joined(held, axis=0), names


def blocks(data: Sequence[Any], progress: Progress | None = None, first_row: int = 0) -> Iterator[Block]:
    """At least one block. Several data sets are cut at the same rows."""
    streams = [_chunks(part, name, progress, first_row) for part, name in zip(data, "XY", strict=False)]
    pending = [next(stream, None) for stream in streams]
    if not any(pending):
        raise InputError("there are no rows of data")
    done = 0
    while any(pending):
        if not all(pending):
            shorter, longer = "XY" if pending[1] else "YX"
            raise InputError(f"X and Y must have the same rows, but {shorter} ends after {done} and {longer} goes on")
        chunks = [chunk for chunk in pending if chunk]
        length = min(len(chunk.cells) for chunk in chunks)
        widths = tuple(chunk.cells.shape[1] for chunk in chunks)
        names = tuple(name for chunk in chunks for name in chunk.names or ())
        step = min(BLOCK_ROWS, max(_BLOCK_CELLS // sum(widths), 2048))
        for start in range(0, length, step):
            stop = min(start + step, length)
            rows = joined([chunk.rows(start, stop).source() for chunk in chunks], axis=1)
            yield Block(rows, names if len(names) == sum(widths) else None, widths)
            if progress and not _is_path(data[0]):
                progress(done + stop, None if isinstance(data[0], Iterator) else length)
        done += length
        pending = [
            chunk.rows(length, len(chunk.cells)) if length < len(chunk.cells) else next(stream, None)
            for chunk, stream in zip(chunks, streams, strict=True)
        ]


def _is_path(data: Any) -> bool:
    return isinstance(data, str | os.PathLike)


def _chunks(data: Any, name: str, progress: Progress | None, first_row: int) -> Iterator[Given]:
    if _is_path(data) or hasattr(data, "iloc"):
        data = read_chunks(data, progress=progress)
    elif not isinstance(data, Iterator):
        yield given(data, name, first_row, vector_is_column=True)
        return
    for chunk in data:
        if getattr(chunk, "shape", (1,))[:1] != (0,):
            yield (found := given(chunk, name, first_row, vector_is_column=True))
            first_row += len(found.cells)


def is_dask(data: Any) -> bool:
    return hasattr(data, "__dask_graph__")


def dask_moments(data: Sequence[Any]) -> tuple[Moments, tuple[int, ...]]:
    """The joint moments of Dask arrays or frames, and the width of each. The workers send back only moments."""
    from dask.delayed import delayed

    if all(hasattr(part, "rechunk") for part in data):
        data = [part[:, None] if part.ndim == 1 else part for part in data]
        if any(part.ndim != 2 for part in data):
            raise InputError(f"the data must have rows and columns, but its shape is {data[0].shape}")
        data = [part.compute_chunk_sizes() if part.size != part.size else part for part in data]
        if len({part.shape[0] for part in data}) > 1:
            raise InputError(f"X and Y must have the same rows, but have {data[0].shape[0]} and {data[1].shape[0]}")
        pieces = [part.rechunk((data[0].chunks[0], -1)).to_delayed().ravel() for part in data]
        starts = list(accumulate(data[0].chunks[0][:-1], initial=0))
    elif all(hasattr(part, "partitions") and not hasattr(part, "rechunk") for part in data):
        pieces, starts = [part.to_delayed() for part in data], []
        if len({len(parts) for parts in pieces}) > 1:
            raise InputError("the Dask frames X and Y must have the same partitions")
    else:
        raise InputError("X and Y must both be Dask arrays, or both Dask frames, or neither")
    tasks = [delayed(_of_partition)(*parts) for parts in zip_longest(starts, *pieces, fillvalue=0)]
    while len(tasks) > 1:
        tasks = [delayed(_merged)(*tasks[start : start + 8]) for start in range(0, len(tasks), 8)]
    if (found := tasks[0].compute()) is None:
        raise InputError("there are no rows of data")
    return found  # type: ignore[no-any-return]


def _of_partition(first_row: int, *parts: Any) -> tuple[Moments, tuple[int, ...]] | None:
    if not any(map(len, parts)):
        return None
    return _merged(*((total([block], None), block.widths) for block in blocks(parts, None, first_row)))


def _merged(*parts: tuple[Moments, tuple[int, ...]] | None) -> tuple[Moments, tuple[int, ...]] | None:
    found = [part for part in parts if part]
    return (reduce(add, (part for part, _ in found)), found[0][1]) if found else None
