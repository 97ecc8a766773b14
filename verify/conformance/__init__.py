"""Judge an implementation of a method. docs/implementations.md is the manual."""

from typing import TYPE_CHECKING

from verify.conformance.targets.errors import OutOfScope
from verify.conformance.testing import conformance_tests

if TYPE_CHECKING:
    from verify.conformance.running import check_implementation

__all__ = ["OutOfScope", "check_implementation", "conformance_tests"]


def __getattr__(name: str) -> object:
    if name != "check_implementation":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from verify.conformance.running import check_implementation  # On first use, since it needs NumPy.

    return check_implementation
