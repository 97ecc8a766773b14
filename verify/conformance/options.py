"""The settings of one run. Nothing heavy is imported here, since the command line reads it."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real

from verify.evidence import DEFAULT_SEED, InputError, allowed_seconds, whole_number

TIME_LIMIT = 20.0
#: A tolerance this wide would let anything through, so a check that has it is not counted.
VACUOUS = 0.25

_INTEGERS = ("int8", "uint8", "int16", "int32", "int64")
_DTYPES: dict[str, tuple[str, ...]] = {name: (name,) for name in ("float32", *_INTEGERS)} | {"float64": ()}
_DTYPES |= dict.fromkeys(("int", "integer", "integers"), ("int16", "int32", "int64"))


@dataclass(frozen=True)
class Options:
    seed: int = DEFAULT_SEED
    #: Types of input besides float64.
    dtypes: tuple[str, ...] = ()
    strict: bool = False
    #: The relative error that an approximate solver declares.
    tolerance: float = 0.0
    #: Seconds for one call.
    time_limit: float = TIME_LIMIT

    def __post_init__(self) -> None:
        whole_number("the seed", self.seed, 0)
        if not isinstance(self.tolerance, Real) or not 0 <= self.tolerance < VACUOUS:
            raise InputError(f"the tolerance is a relative error from 0 to below {VACUOUS}, not {self.tolerance!r}")
        allowed_seconds(self.time_limit)


def dtype_names(given: str | type | Iterable[str | type]) -> tuple[str, ...]:
    """NumPy's names for the types asked for, whether listed or separated by commas."""
    items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    names = [part.strip().lower() for item in items for part in str(getattr(item, "__name__", item)).split(",")]
    for name in names:
        if name not in _DTYPES:
            raise InputError(f"there is no dtype {name!r}; choose from float32, int, {', '.join(_INTEGERS)}")
    return tuple(dict.fromkeys(dtype for name in names for dtype in _DTYPES[name]))
