"""What the checks inside one function of a theorem module have found so far."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from verify.claims.tally import Tally
from verify.document import Block, Text
from verify.evidence import Evidence, EvidenceKind, Finding, InputError

DIGITS = 50


@dataclass
class Record:
    """The evidence about one claim."""

    #: Statements that were decided exactly: about concrete numbers; and with a parameter, or a choice of `obtain`.
    exact: list[str] = field(default_factory=list)
    parametric: list[str] = field(default_factory=list)
    attained: list[str] = field(default_factory=list)
    floats: Tally = field(default_factory=Tally)
    #: How many of those floats could not settle.
    evaluated_again: int = 0
    #: The digits of each check in mpmath.
    precise: list[int] = field(default_factory=list)
    confirmed: list[Evidence] = field(default_factory=list)
    #: What could be neither confirmed nor refuted.
    doubts: list[str] = field(default_factory=list)
    failure: Finding | None = None
    #: The doubts of a function that has the claim's own name, which no proof of the claim lays to rest.
    unfinished: list[str] = field(default_factory=list)

    def merge(self, other: "Record") -> None:
        for name, mine in vars(self).items():
            if isinstance(mine, list):
                mine += getattr(other, name)
        self.floats.merge(other.floats)
        self.evaluated_again += other.evaluated_again
        self.failure = self.failure or other.failure

    @property
    def checks(self) -> int:
        return self.floats.count + len([*self.exact, *self.parametric, *self.attained, *self.precise, *self.confirmed])


@dataclass
class Log:
    #: The id that checks written as text belong to.
    owner: str = "check"
    role: str = "example"
    digits: int = DIGITS
    records: dict[str, Record] = field(default_factory=lambda: defaultdict(Record))
    #: For a lesson: the checks as a student reads them, and the first exact inputs, by claim and under "".
    transcript: list[Block] | None = None
    inputs: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def checks(self) -> int:
        return sum(record.checks for record in self.records.values())

    def narrate(self, *blocks: Block) -> None:
        if self.transcript is not None:
            self.transcript += blocks


class Violation(AssertionError):
    """A check failed, and the log already says how."""


_CURRENT: ContextVar[Log] = ContextVar("log")


def current() -> Log:
    """Outside a run, as in a notebook, checks still raise when they fail, and nothing is kept."""
    return _CURRENT.get(Log())


@contextmanager
def keeping(log: Log) -> Iterator[None]:
    token = _CURRENT.set(log)
    try:
        yield
    finally:
        _CURRENT.reset(token)


def confirm(condition: object, statement: str, kind: EvidenceKind | None = None) -> None:
    """Check what the claim language cannot say: a series, an iteration, the outcome of a simulation.

    `kind` says what the condition was computed in. By default that follows from the function's decorator.
    """
    log = current()
    is_sympys = getattr(condition, "is_Boolean", False) and getattr(condition, "is_Atom", False)
    if not isinstance(condition, bool | np.bool_) and not is_sympys:
        raise InputError(f"confirm takes True or False, not a {type(condition).__name__}: use all(...)")
    if not condition:
        raise AssertionError(f"it is not so that {statement}")
    usual: dict[str, EvidenceKind] = {"simulation": "simulation", "property": "float", "edge case": "precise"}
    log.records[log.owner].confirmed.append(Evidence(kind or usual.get(log.role, "exact"), statement))
    log.narrate(Text(f"✓ {statement}"))
