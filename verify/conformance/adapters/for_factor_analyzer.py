"""factor_analyzer's rotations."""

from importlib import import_module
from typing import Any

from verify.conformance.adapters import Adapter
from verify.conformance.model import Array
from verify.conformance.suites.oblique import fit as fit_oblique
from verify.conformance.suites.varimax import fit as fit_varimax
from verify.conformance.targets.errors import OutOfScope


def factor_analyzer_rotation(L: Array, method: str) -> dict[str, Any]:
    if L.shape[1] < 2:
        raise OutOfScope("it does not rotate one factor")
    fit = fit_varimax if method == "varimax" else fit_oblique
    return fit(import_module("factor_analyzer").Rotator(method), L)


ADAPTERS = [
    Adapter(
        method,
        f"factor_analyzer.{name}",
        "factor_analyzer",
        "factor_analyzer",
        factor_analyzer_rotation,
        {"method": name},
    )
    for method, name in (("varimax", "varimax"), ("oblique", "promax"), ("oblique", "oblimin"))
]
