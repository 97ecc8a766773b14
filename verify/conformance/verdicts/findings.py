"""From the trials of a run to one `Finding` a check."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from verify.conformance.inputs.cases import COMMON_FAMILIES, ORDINARY, VARIED_SHAPES
from verify.conformance.model import THRESHOLD
from verify.conformance.verdicts.diagnosis import diagnosis
from verify.conformance.verdicts.judging import Judge
from verify.conformance.verdicts.shrinking import shrunk
from verify.conformance.verdicts.trials import GENERAL_CHECKS, Trial, descriptions
from verify.evidence import Evidence, Finding, Verdict

_MOST_DIGITS = 16
_MOST_ENTRIES_SHOWN = 5000
_MOST_ENTRIES_COMPARED = 12


@dataclass(frozen=True)
class Checked:
    finding: Finding
    #: The small failing input, if the check failed.
    witness: Trial | None = None


def digits(error: float) -> float:
    return round(min(max(0.0, -math.log10(error)), _MOST_DIGITS), 1) if error else _MOST_DIGITS


def checked(judge: Judge) -> list[Checked]:
    """A check that applied to no input, because its key is not returned, has no finding."""
    found: list[Checked] = []
    for check, description in descriptions(judge.suite).items():
        trials = [trial for trial in judge.trials if check in trial.readings]
        if trials:
            found.append(_checked(judge, check, description, trials, [item.witness for item in found if item.witness]))
    if doubt := _doubt(judge, [item.finding for item in found]):
        found.append(Checked(Finding("coverage", Verdict.UNDECIDED, reason=doubt)))
    return found


def notes(judge: Judge) -> list[str]:
    counts = Counter(what for trial in judge.trials for what in dict(trial.notes))
    lines = []
    for what, count in counts.items():
        having = [trial for trial in judge.trials if what in dict(trial.notes)]
        families = list(dict.fromkeys(trial.case.family for trial in having))
        example = dict(having[0].notes)[what]
        where = ", ".join(families if len(families) <= 3 else [*families[:3], "..."])
        lines.append(f"{what} ({count} of the inputs: {where})" + (f": {example}" if example else ""))
    if judge.left_out:
        lines.append(f"was spared {judge.left_out} inputs after it crashed, or ran out of time or memory")
    return lines


def _doubt(judge: Judge, findings: list[Finding]) -> str:
    if doubts := [trial.doubt for trial in judge.trials if trial.doubt]:
        return doubts[0]
    if not any(finding.id not in GENERAL_CHECKS or finding.verdict is Verdict.FAIL for finding in findings):
        return "No input got an answer whose numbers could be checked."
    return ""


def _checked(judge: Judge, check: str, description: str, trials: list[Trial], shown: list[Trial]) -> Checked:
    failing = [trial for trial in trials if trial.readings[check].failed]
    extra = {"description": description} | _figures(check, trials, failing)
    worst = f"{extra['ratio']:.3g} of {THRESHOLD} allowed"
    if not failing:
        detail = f"worst ratio {worst}" if extra["digits_by_family"] else "no fault"
        return Checked(Finding(check, Verdict.PASS, [Evidence("float", detail, len(trials))], extra=extra))
    detail = f"failed on {len(failing)} inputs; worst error ratio {worst}, on the family '{extra['family']}'"
    witness, explanation = _clearest(check, trials, failing), ""
    if check != "invariance" and not judge.stateful:  # Otherwise one call does not show it.
        explanation = diagnosis(judge, check, witness)
        alike = (other for other in shown if other.case.family == witness.case.family and check in other.failures)
        witness = next(alike, None) or shrunk(judge, witness, check)
    case = witness.case
    extra |= {"worst": {"family": extra["family"], "ratio": extra["ratio"]}, "diagnosis": explanation}
    extra |= {"family": case.family, "ratio": _short(witness.readings[check].ratio), "input": str(case)}
    if (sides := witness.sides(check)) and sides[0].size <= _MOST_ENTRIES_COMPARED:
        extra["comparison"] = {"returned": _as_text(sides[0]), "right": _as_text(sides[1])}
    reason = f"On the family '{case.family}' ({case}): {_what_happened(witness, check)}. {explanation}".strip()
    evidence = [Evidence("float", detail, len(trials))]
    inputs = {name: _as_text(value) for name, value in case.inputs.items()}
    return Checked(Finding(check, Verdict.FAIL, evidence, reason, counterexample=inputs, extra=extra), witness)


def _figures(check: str, trials: list[Trial], failing: list[Trial]) -> dict[str, Any]:
    worst = max(trials, key=lambda trial: trial.readings[check].ratio)
    errors: dict[str, float] = {}
    for trial in trials:
        if (error := trial.readings[check].error) is not None:
            errors[trial.case.family] = max(error, errors.get(trial.case.family, 0.0))
    return {
        "family": worst.case.family,
        "ratio": _short(worst.readings[check].ratio),
        "digits": digits(errors[ORDINARY]) if ORDINARY in errors else None,
        "digits_by_family": {family: digits(error) for family, error in errors.items()},
        "failed_families": list(dict.fromkeys(trial.case.family for trial in failing)),
    }


def _clearest(check: str, trials: list[Trial], failing: list[Trial]) -> Trial:
    """A clear failure from the family that tells most: a plain one if any fails, else the one that fails most often."""
    if check == "stateless":
        return min(failing, key=lambda trial: (not trial.earlier, len(trial.earlier)))
    tried, failed = (Counter(trial.case.family for trial in some) for some in (trials, failing))
    family = failing[0].case.family
    if family not in COMMON_FAMILIES:
        # Varied shapes change two things at once, so they tell least.
        family = max(failed, key=lambda name: (name != VARIED_SHAPES, failed[name] / tried[name]))
    members = [trial for trial in failing if trial.case.family == family]
    return max(members, key=lambda trial: (min(trial.readings[check].ratio, 1e6), -trial.case.entries))


def _what_happened(witness: Trial, check: str) -> str:
    reading = witness.readings[check]
    text = reading.detail.rstrip(".")
    if reading.error is not None:
        right = f"{digits(reading.error):g} digits right"
        text = f"error ratio {reading.ratio:.3g} where {THRESHOLD} is allowed, {right}"
    if not reading.through:
        return text
    cause = "after other calls, and not in a new process" if check == "stateless" else "once the input is reordered"
    return f"'{reading.through}' fails {cause}; {text}"


def _short(ratio: float) -> float:
    return float(f"{ratio:.3g}")


def _as_text(value: Any) -> Any:
    """Each number as the shortest text that reads back to it exactly."""
    if np.size(value) > _MOST_ENTRIES_SHOWN:
        return f"{' x '.join(map(str, np.shape(value)))} entries, which --repro writes out"
    return np.vectorize(repr, otypes=[object])(np.asarray(value).astype(object)).tolist()
