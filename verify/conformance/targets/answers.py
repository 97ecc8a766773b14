"""What goes into a target and what comes out, before any number in it is judged."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from verify.conformance.model import Answer, Known

_MOST_KEYS = 100


def laid_out(value: Any, layout: str) -> Any:
    """A copy of an argument that lies in memory as `layout` says."""
    if np.ndim(value) < 2:
        return value.copy() if np.ndim(value) else value
    if layout == "strided":
        return np.repeat(np.repeat(value, 2, axis=0), 3, axis=1)[::2, ::3]
    if layout == "reversed":
        return value[::-1, ::-1].copy()[::-1, ::-1]
    return np.array(value, order="F" if layout == "F" else "C")


def refilled(last: list[Any], fresh: list[Any]) -> list[Any]:
    """The last call's arrays are used again where they fit, which a cache keyed on identity does not notice."""
    arguments = list(fresh)
    for place, (old, new) in enumerate(zip(last, fresh, strict=False)):
        alike = np.ndim(new) and (old.shape, old.strides, old.dtype) == (new.shape, new.strides, new.dtype)
        if alike and old.flags.writeable:
            old[...] = new
            arguments[place] = old
    return arguments


def changed_arguments(inputs: Mapping[str, Any], arguments: list[Any]) -> list[str]:
    return [name for name, used in zip(inputs, arguments, strict=True) if not np.array_equal(inputs[name], used)]


def as_arrays(returned: Any, most_entries: float = math.inf) -> dict[str, Any] | str:
    """Each key's numbers as an array. Text, in place of an array or of the whole, says what is wrong."""
    if not isinstance(returned, Mapping):
        return f"returned {'None' if returned is None else 'a ' + type(returned).__name__}, not a dict"
    if len(returned) > _MOST_KEYS:
        return f"returned a dict of {len(returned)} keys, and {_MOST_KEYS} is the limit"
    named = {str(key)[:100]: value for key, value in returned.items() if value is not None}
    return {key: _as_array(key, value, most_entries) for key, value in named.items()}


def _as_array(key: str, value: Any, most_entries: float) -> Any:
    if isinstance(value, str):
        return f"{key} is not an array of numbers: {value[:200]}"
    try:
        array = np.asarray(value)
        if array.size > most_entries:
            return f"{key} has the wrong shape, {array.shape}, which is far too large"
        return f"{key} is complex" if array.dtype.kind == "c" else array.astype(np.float64)
    except Exception:  # The value's own code runs here, and may raise anything.
        return f"{key} is not an array of numbers"


def usable(
    arrays: dict[str, Any] | str, shapes: Mapping[str, tuple[Any, ...]], required: int, known: Known
) -> tuple[Answer, list[str]]:
    """The keys that can be judged, and what is wrong with the others. In `shapes`, "k" is the number of values."""
    if isinstance(arrays, str):
        return {}, [arrays]
    answer: Answer = {}
    flaws = [f"the key {key!r} is missing" for key in list(shapes)[:required] if key not in arrays]
    for key in (key for key in shapes if key in arrays):
        array = arrays[key]
        allowed = [
            tuple(k if size == "k" else size for size in shapes[key]) for k in range(known.fewest, known.count + 1)
        ]
        if isinstance(array, str):
            flaws.append(array)
        elif array.shape not in allowed and (shapes[key] or array.size != 1):
            flaws.append(f"{key} has the wrong shape, {array.shape} for {allowed[-1]}")
        elif np.isfinite(array).all():
            answer[key] = array
        elif key not in known.undefined:
            flaws.append(f"{key} holds {'NaN' if np.isnan(array).any() else 'infinity'}")
    return answer, flaws
