"""What the user named, as a function to call."""

import importlib.util
import inspect
import os
import shlex
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from importlib import import_module
from pathlib import Path
from typing import Any

from verify.conformance.adapters import Adapter, adapter_for
from verify.conformance.model import Suite
from verify.conformance.targets.estimators import as_function
from verify.conformance.targets.program import Program
from verify.evidence import InputError


@dataclass(frozen=True)
class Target:
    label: str
    #: An adapter, "module:name" or "file.py:name", the words of a command, or the object itself.
    source: Any

    @property
    def adapter(self) -> Adapter | None:
        return self.source if isinstance(self.source, Adapter) else None

    def load(self, suite: Suite) -> Callable[..., Any]:
        """Importing runs the user's code, so this belongs in a worker."""
        source = self.adapter.load() if self.adapter else self.source
        if isinstance(source, list):
            dimensions = {key: len(axes) for key, axes in suite.keys.items()}
            return Program(source, suite.name, list(suite.arguments), dimensions)
        found = load_object(source, os.getcwd()) if isinstance(source, str) else source
        if is_estimator(found):
            if suite.estimator is None:
                raise InputError(f"{self.label} is an estimator, and {suite.name} takes only a function")
            return as_function(found, suite.estimator)
        self._check_signature(found, suite)
        function: Callable[..., Any] = found
        return function

    def _check_signature(self, function: Any, suite: Suite) -> None:
        if not callable(function):
            raise InputError(f"{self.label} is of type {type(function).__name__}: not a function, and without `fit`")
        try:
            inspect.signature(function).bind(*suite.arguments)
        except TypeError as error:
            raise InputError(f"{self.label} cannot be called as f({', '.join(suite.arguments)}): {error}") from None
        except ValueError:
            pass  # Compiled functions may have no signature.


def target_for(suite: Suite, target: Any, command: str | Sequence[str] | None) -> Target:
    if (target is None) == (command is None):
        raise InputError("give either a target or a command")
    if command is not None:
        words = _words(command)
        return Target(shlex.join(words), words)
    if not isinstance(target, str):
        return Target(getattr(target, "__name__", type(target).__name__), target)
    if ":" in target:
        return Target(target, target)
    if target.endswith(".py"):
        raise InputError(f"name the function in the file too, as in {target}:{suite.name}")
    adapter = adapter_for(suite.name, target)
    return Target(adapter.name, adapter)


def is_estimator(found: Any) -> bool:
    return hasattr(found, "fit") or hasattr(found, "fit_transform")


def load_object(text: str, folder: str) -> Any:
    """The object that "module:name" or "file.py:name" stands for, as seen from `folder`."""
    place, _, name = text.rpartition(":")
    path = Path(folder, place).resolve()
    if place.endswith(".py") and not path.is_file():
        raise InputError(f"cannot import {text}: there is no file {place}")
    try:
        sys.path.insert(0, folder)
        if place.endswith(".py"):
            sys.path.insert(0, str(path.parent))
            root, dotted = path.parent, f"{path.stem}_under_test"
            while (root / "__init__.py").is_file() and root.name:  # Relative imports need the package's name.
                root, dotted = root.parent, f"{root.name}.{dotted}"
            sys.path.insert(0, str(root))
            spec: Any = importlib.util.spec_from_file_location(dotted, path)
            module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
        else:
            module = import_module(place)
        return reduce(getattr, name.split("."), module)
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot import {text}: {type(error).__name__}: {error}") from None


def _words(command: str | Sequence[str]) -> list[str]:
    try:
        words = shlex.split(command) if isinstance(command, str) else [str(word) for word in command]
    except ValueError as error:
        raise InputError(f"cannot read the command: {error}") from None
    if not words or shutil.which(words[0]) is None:
        raise InputError(f"cannot run the command: there is no program {''.join(words[:1])!r} (no shell is used)")
    return words
