"""Verdicts, the evidence behind them, and the `Result` that every job returns."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from numbers import Integral, Real
from typing import Any, Literal

from verify.document import Block, Tone

DEFAULT_SEED = 0
JSON_FORMAT = 1
OUR_FAULT = "a fault in Eigenproof itself"

EvidenceKind = Literal["exact", "float", "precise", "certified", "proof", "simulation"]


class InputError(ValueError):
    """Bad input. The message names the place and the cause, and is all the user sees."""


def whole_number(name: str, value: Any, least: int, most: float = math.inf) -> int:
    """An option as a command or a Python caller gave it."""
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        span = f"from {least} to {most:,}" if most < math.inf else f"of at least {least}"
        raise InputError(f"{name} must be a whole number {span}, not {value!r}")
    return int(value)


def allowed_seconds(time_limit: Any) -> float:
    if not isinstance(time_limit, Real) or not float(time_limit) > 0:
        raise InputError(f"the time limit must be a positive number of seconds, not {time_limit!r}")
    return float(time_limit)


class Verdict(StrEnum):
    """In order of precedence: across several results, the first that occurs stands for all."""

    ERROR = "error"
    FAIL = "fail"
    REFUTED = "refuted"
    UNDECIDED = "undecided"
    UNREFUTED = "unrefuted"
    PROVED = "proved"
    PASS = "pass"

    @classmethod
    def overall(cls, verdicts: Iterable["Verdict"]) -> "Verdict":
        """The verdict on several results together; on none at all, `undecided`."""
        return min(verdicts, key=list(cls).index, default=cls.UNDECIDED)

    @property
    def exit_status(self) -> int:
        return {"error": 2, "fail": 1, "refuted": 1, "undecided": 3}.get(self, 0)

    @property
    def tone(self) -> Tone:
        tones: tuple[Tone, ...] = ("good", "bad", "bad", "unsure")
        return tones[self.exit_status]


@dataclass(frozen=True)
class Evidence:
    kind: EvidenceKind
    detail: str
    #: How many distinct inputs met the hypotheses, where that applies.
    cases: int | None = None

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "detail": self.detail} | ({} if self.cases is None else {"cases": self.cases})


@dataclass(frozen=True)
class Finding:
    """The verdict on one claim, check or table."""

    id: str
    verdict: Verdict
    evidence: Sequence[Evidence] = ()
    #: One sentence on why, above all when the verdict is not a success.
    reason: str = ""
    assuming: Sequence[str] = ()
    counterexample: Mapping[str, Any] | None = None
    #: Whether this finding is what the run wanted, when that differs from the verdict itself:
    #: a misstatement that is `refuted` has the outcome `pass`.
    outcome: Verdict | None = None
    #: Further keys of the JSON form, particular to the job.
    extra: Mapping[str, Any] = field(default_factory=dict)

    @property
    def standing(self) -> Verdict:
        """What this finding contributes to the verdict of the run."""
        return self.outcome or self.verdict

    def to_json(self) -> dict[str, Any]:
        optional = {"reason": self.reason or None, "outcome": self.outcome, "counterexample": self.counterexample}
        return {
            "id": self.id,
            "verdict": self.verdict,
            "assuming": list(self.assuming),
            "evidence": [item.to_json() for item in self.evidence],
            **{key: value for key, value in optional.items() if value is not None},
            **self.extra,
        }


@dataclass(frozen=True, repr=False)
class Result:
    """What a job found. It prints as the command does, and shows itself in a notebook."""

    title: str
    results: Sequence[Finding]
    #: The report a person reads.
    blocks: Sequence[Block] = ()
    seed: int = DEFAULT_SEED
    #: Further top-level keys of the JSON form, particular to the job.
    extra: Mapping[str, Any] = field(default_factory=dict)

    @property
    def verdict(self) -> Verdict:
        return Verdict.overall(finding.standing for finding in self.results)

    @property
    def ok(self) -> bool:
        return self.verdict.exit_status == 0

    def __bool__(self) -> bool:
        # `assert check_claim(...)` would otherwise pass whatever the verdict.
        raise TypeError("a Result has more than two answers: use .ok, .verdict or .assert_ok()")

    def __getitem__(self, finding_id: str) -> Finding:
        return {finding.id: finding for finding in self.results}[finding_id]

    def assert_ok(self) -> None:
        """Raise `AssertionError` with the report unless the verdict is a success; `undecided` is not one."""
        __tracebackhide__ = True
        if not self.ok:
            raise AssertionError(f"{self.title}: {self.verdict}\n{self}")

    def to_json(self) -> dict[str, Any]:
        findings = [finding.to_json() for finding in self.results]
        return {"format": JSON_FORMAT, "verdict": self.verdict, "seed": self.seed, **self.extra, "results": findings}

    def __repr__(self) -> str:
        from verify import report

        return report.as_text(self.blocks)

    def _repr_html_(self) -> str:
        from verify import report

        return report.as_html_fragment(self.blocks)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with what had finished."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result
