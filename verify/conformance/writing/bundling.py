"""Python source that stands alone: values as literals, and our own functions with all that they refer to."""

import ast
import base64
import dataclasses
import inspect
import symtable
import sys
import zlib
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

_MOST_ENTRIES_SPELLED_OUT = 400


def unpacked(text: str, dtype: str, shape: tuple[int, ...]) -> Any:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), dtype).reshape(shape).copy()


class Bundle:
    def __init__(self) -> None:
        self._imports = {"import numpy as np"}
        self._definitions: dict[str, str] = {}

    def source(self) -> str:
        imports = "\n".join(["from __future__ import annotations\n", *sorted(self._imports)])
        return "\n\n\n".join([imports, *self._definitions.values()])

    def literal(self, value: Any) -> str:
        """An expression for the value, exact to the last bit."""
        if isinstance(value, np.ndarray):
            if value.size > _MOST_ENTRIES_SPELLED_OUT or not value.size:
                packed = base64.b64encode(zlib.compress(value.tobytes())).decode()
                return f"{self.literal(unpacked)}({packed!r}, {value.dtype.str!r}, {value.shape})"
            return f"np.array({self.literal(value.tolist())}, {value.dtype.name!r})"
        if isinstance(value, np.generic):
            return self.literal(value.item())
        if isinstance(value, float) and not np.isfinite(value):
            return f"float('{value}')"
        if isinstance(value, list):
            return f"[{', '.join(map(self.literal, value))}]"
        if isinstance(value, tuple):
            return f"({''.join(f'{self.literal(item)}, ' for item in value)})"
        if isinstance(value, Mapping):
            return "{" + ", ".join(f"{key!r}: {self.literal(item)}" for key, item in value.items()) + "}"
        if isinstance(value, partial):
            self._imports.add("import functools")
            return f"functools.partial({self.literal(value.func)}, **{self.literal(value.keywords)})"
        if callable(value):
            self._include(value.__name__, value)
            return str(value.__name__)
        if dataclasses.is_dataclass(value):
            self._imports.add("import types")
            fields = "".join(f"    {name}={self.literal(item)},\n" for name, item in vars(value).items())
            return f"types.SimpleNamespace(\n{fields})"
        return repr(value)

    def _include(self, name: str, value: Any) -> None:
        if name in self._definitions:
            return
        if inspect.ismodule(value):
            self._imports.add(f"import {_aliased(value, name)}")
            self._imports |= {"import importlib.util"} if name == "importlib" else set()
        elif not callable(value) or (name != value.__name__ and value.__module__.startswith("verify.")):
            self._definitions[name] = f"{name} = {self.literal(value)}"
        elif not value.__module__.startswith("verify."):
            self._imports.add(f"from {value.__module__} import {_aliased(value, name)}")
        else:
            self._define(name, value)

    def _define(self, name: str, value: Any) -> None:
        source = inspect.getsource(value)
        if inspect.isfunction(value):  # Its decorators only register it.
            source = "".join(source.splitlines(keepends=True)[ast.parse(source).body[0].lineno - 1 :])
        self._definitions[name] = ""
        scope = vars(sys.modules[value.__module__])
        table = symtable.symtable(f"from __future__ import annotations\n{source}", name, "exec")
        for other in _global_names(table):
            if other in scope:
                self._include(other, scope[other])
        del self._definitions[name]  # It goes after what it needs.
        self._definitions[name] = source.rstrip()


def _aliased(value: Any, name: str) -> str:
    return name if name == value.__name__ else f"{value.__name__} as {name}"


def _global_names(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (symbol.get_name() for symbol in table.get_symbols() if symbol.is_global() and symbol.is_referenced())
    for child in table.get_children():
        if child.get_name() != "__annotate__":
            yield from _global_names(child)
