"""Public libraries as targets. A module of this package lists its adapters in `ADAPTERS`."""

import pkgutil
import shutil
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

from verify.conformance.suites import METHODS, suite_for
from verify.evidence import InputError


@dataclass(frozen=True)
class Adapter:
    method: str
    name: str
    #: The distribution, or "R".
    library: str
    #: The module to import before the calls start.
    module: str = ""
    function: Callable[..., Any] | None = None
    keywords: Mapping[str, Any] = field(default_factory=dict)
    #: The relative error of a solver that is documented as approximate.
    tolerance: float = 0.0

    def load(self) -> Callable[..., Any] | list[str]:
        """A function, or the words of a command."""
        if not self.version():
            raise InputError(f"{self.name} needs {self.library}, which is not installed")
        if self.function is None:
            return ["Rscript", "--vanilla", str(Path(__file__).with_name("stats.R")), self.name.removeprefix("r.")]
        import_module(self.module)
        return partial(self.function, **self.keywords)

    def version(self) -> str:
        """The library's name and version; empty if it is not installed."""
        if self.function is None:
            if not shutil.which("Rscript"):
                return ""
            said = subprocess.run(["Rscript", "--version"], capture_output=True, text=True, check=False)
            return "R " + (said.stdout + said.stderr).partition("version ")[2].partition(" ")[0]
        try:
            return f"{self.library} {metadata.version(self.library)}"
        except metadata.PackageNotFoundError:
            return ""


def adapters(method: str | None = None) -> list[Adapter]:
    """Those of one method, or of each method in turn."""
    modules = (import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
    found = [adapter for module in modules for adapter in module.ADAPTERS]
    return [
        adapter
        for name in ([suite_for(method).name] if method else METHODS)
        for adapter in found
        if adapter.method == name
    ]


def adapter_for(method: str, name: str) -> Adapter:
    def spelled(name: str) -> str:
        return name.lower().replace("-", ".")  # `verify table --as` has r-prcomp for r.prcomp.

    fitting = {spelled(adapter.name): adapter for adapter in adapters(method)}
    if spelled(name) not in fitting:
        names = ", ".join(adapter.name for adapter in fitting.values()) or "it has none"
        raise InputError(f"{name!r} is not module:name, file.py:name, or one of the adapters for {method}: {names}")
    return fitting[spelled(name)]
