"""The outcome of an audit, cell by cell."""

from dataclasses import dataclass, field
from enum import Enum

from verify.evidence import Evidence, Verdict
from verify.tables.paste import Cell


class Status(Enum):
    AGREES = "agrees"
    #: It disagrees with the matrix as printed, but a matrix that rounds to that one gives it.
    ROUNDING = "within the input's rounding"
    UNSURE = "in doubt"
    WRONG = "wrong"


@dataclass(frozen=True)
class Mark:
    status: Status
    expected: str = ""
    #: The likely slip, or the reason for doubt.
    remark: str = ""


@dataclass
class Audit:
    verdict: Verdict
    reason: str
    #: A numeric cell that is not here was not checked.
    marks: dict[Cell, Mark] = field(default_factory=dict)
    convention: str | None = None
    equally: list[str] = field(default_factory=list)
    #: What each part of the table was read as.
    readings: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    #: How many significant digits the rounded input supports, for each part of the table.
    supported: dict[str, int] = field(default_factory=dict)

    def count(self, status: Status) -> int:
        return sum(mark.status is status for mark in self.marks.values())

    @property
    def tally(self) -> str:
        wrong = self.count(Status.WRONG)
        return f"{wrong:,} of {counted(len(self.marks), 'cell')} {'is' if wrong == 1 else 'are'} wrong"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
