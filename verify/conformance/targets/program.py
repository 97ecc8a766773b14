"""A program in any language as a target. docs/protocol.md describes the exchange."""

import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from verify.conformance.model import Array
from verify.conformance.targets.errors import OutOfScope, ProgramEnded

_READY = b"verify: ready"
_MOST_MEGABYTES = 100


def as_matrix(value: Any) -> Array:
    """A vector as one column, and a number as 1 x 1."""
    return np.reshape(value, (*np.shape(value), 1, 1)[:2])


def write_matrix(path: Path, value: Any) -> None:
    """Rows, columns, then the entries column by column, all as little-endian float64."""
    matrix = as_matrix(value)
    np.concatenate([matrix.shape, matrix.ravel(order="F")]).astype("<f8").tofile(path)


def read_matrix(path: Path, dimensions: int) -> Array | str:
    """The array, or what is wrong with the file."""
    if path.stat().st_size > _MOST_MEGABYTES * 2**20:
        return f"{path.name} is larger than {_MOST_MEGABYTES} MB"
    numbers = np.fromfile(path, "<f8")
    shape = numbers[:2]
    is_shape = len(shape) == 2 and all(size.is_integer() and 0 <= size < 2**31 for size in shape)
    if not is_shape or shape.prod() != len(numbers) - 2:
        return f"{path.name} does not hold its rows, its columns, and then that many float64 entries"
    matrix = numbers[2:].reshape(shape.astype(int), order="F")
    return matrix.ravel() if dimensions < 2 and 1 in matrix.shape else matrix


class Program:
    """Started on first use, and kept for all later calls."""

    def __init__(self, words: list[str], method: str, arguments: list[str], dimensions: dict[str, int]) -> None:
        self.words, self.method, self.arguments, self.dimensions = words, method, arguments, dimensions
        self.process: Any = None

    def start(self) -> None:
        if self.process is None:
            self.process = subprocess.Popen(self.words, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            self.await_ready()

    def await_ready(self) -> None:
        while line := self.process.stdout.readline(2**20):  # In pieces, since a line may have no end.
            if line.rstrip().endswith(_READY):
                return
            print(line.decode(errors="replace"), end="")
        status, self.process = self.process.wait(), None
        raise ProgramEnded(f"the program ended with exit status {status} before it printed '{_READY.decode()}'")

    def close(self) -> None:
        if self.process is not None:
            with suppress(subprocess.TimeoutExpired):
                self.process.communicate(timeout=2)

    def __call__(self, *values: Any) -> dict[str, Any]:
        self.start()
        with TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "in").mkdir()
            (folder / "out").mkdir()
            (folder / "in" / "method.txt").write_text(f"{self.method}\n")
            (folder / "in" / "dtype.txt").write_text(f"{values[0].dtype}\n")
            for argument, value in zip(self.arguments, values, strict=True):
                write_matrix(folder / "in" / f"{argument}.bin", value)
            with suppress(BrokenPipeError):  # If it has ended, waiting for it says so.
                self.process.stdin.write(bytes(folder) + b"\n")
                self.process.stdin.flush()
            self.await_ready()
            for note, kind in (("error.txt", RuntimeError), ("skip.txt", OutOfScope)):
                if (folder / "out" / note).exists():
                    with open(folder / "out" / note, errors="replace") as file:
                        raise kind(file.read(1000).strip())
            files = (folder / "out").glob("*.bin")
            return {path.stem: read_matrix(path, self.dimensions.get(path.stem, 2)) for path in files}
