"""Scikit-learn style estimators as targets. Each suite says which attributes hold its keys."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np


def sized(estimator: Any, components: int | None = None) -> Any:
    """An instance to fit, with `n_components` set if it has one."""
    if inspect.isclass(estimator):
        build: Any = estimator
        takes_count = components is not None and "n_components" in inspect.signature(estimator).parameters
        return build(n_components=components) if takes_count else build()
    if components is not None and hasattr(estimator, "n_components"):
        estimator.n_components = components
    return estimator


def attributes(estimator: Any, **names: str) -> dict[str, Any]:
    """Copies, under the answer's keys, of those attributes that the estimator has."""
    found = {key: getattr(estimator, name, None) for key, name in names.items()}
    return {key: np.array(value) for key, value in found.items() if value is not None}


def as_function(estimator: Any, fit: Callable[..., dict[str, Any]]) -> Callable[..., dict[str, Any]]:
    """One instance is fitted again and again where that is possible, so that what a fit leaves behind shows."""
    if inspect.isclass(estimator) and hasattr(estimator, "set_params"):
        count = inspect.signature(estimator).parameters.get("n_components")
        estimator = sized(estimator, 1 if count and count.default is count.empty else None)
    return lambda *arguments: fit(estimator, *arguments)
