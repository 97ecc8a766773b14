"""The methods under test: one module each, with its families, its truth, its checks and its conventions."""

import pkgutil
from importlib import import_module
from typing import TYPE_CHECKING

from verify.evidence import InputError

if TYPE_CHECKING:  # The command's help lists the methods, and should not wait for NumPy.
    from verify.conformance.model import Suite

METHODS = [module.name for module in pkgutil.iter_modules(__path__)]


def suite_for(method: str) -> "Suite":
    name = str(method).lower().replace("-", "_")
    if name not in METHODS:
        raise InputError(f"there is no method {method!r}; the methods are {', '.join(METHODS)}")
    suite: Suite = import_module(f"{__name__}.{name}").suite
    return suite
