"""A saved run, against which only new faults and lost digits fail."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from verify.conformance.inputs.cases import ORDINARY
from verify.conformance.model import convention_text
from verify.conformance.options import dtype_names
from verify.evidence import Finding, InputError, Verdict
from verify.saving import save_text

FORMAT = 1
#: A baseline takes a few thousand.
_MOST_BYTES = 10**6

#: Another BLAS, or another order of summation, moves a worst error by up to about a digit.
_LOST_DIGITS = 1.5
#: Digits beyond this are luck: an input on which the sums happen to come out exact.
_RELIABLE_DIGITS = 15


@dataclass(frozen=True)
class Baseline:
    seed: int
    dtypes: tuple[str, ...]
    strict: bool
    convention: dict[str, str]
    #: For each check, the families on which it failed, and its digits on each family.
    failed: dict[str, list[str]]
    digits: dict[str, dict[str, float]]

    def applied(self, findings: Sequence[Finding], facts: Mapping[str, Any]) -> tuple[list[Finding], list[str]]:
        """The findings with their outcomes, and what has been fixed."""
        judged, fixed = [self._judged(finding) for finding in findings], []
        now = {finding.id: finding for finding in findings}
        for check in self.failed:
            if check not in now:
                if check != "invariance":  # That one is measured only while the ordinary inputs pass.
                    judged.append(Finding(check, Verdict.FAIL, reason="The baseline has this check; its key is gone."))
                continue
            gone = set(self.failed[check]) - set(now[check].extra["failed_families"])
            if tried := [family for family in facts["families"] if family in gone]:
                fixed.append(f"{check}, on: {', '.join(tried)}")
        # The convention is found on the ordinary inputs, so it was a guess if they failed.
        if (
            not any(ORDINARY in families for families in self.failed.values())
            and facts["convention"] != self.convention
        ):
            was, now_is = (convention_text(one) or "unknown" for one in (self.convention, facts["convention"]))
            reason = f"The convention was {was} in the baseline, and is {now_is}."
            judged.append(Finding("convention", Verdict.FAIL, reason=reason))
        return judged, fixed

    def _judged(self, finding: Finding) -> Finding:
        if finding.verdict is Verdict.UNDECIDED:
            return finding
        if new := [name for name in finding.extra["failed_families"] if name not in self.failed.get(finding.id, ())]:
            return replace(finding, reason=f"A new fault, on: {', '.join(new)}. {finding.reason}")
        before, now = self.digits.get(finding.id, {}), finding.extra["digits_by_family"]
        losses = {name: min(before[name], _RELIABLE_DIGITS) - now[name] for name in now if name in before}
        if losses and losses[name := max(losses, key=lambda family: losses[family])] > _LOST_DIGITS:
            reason = f"Lost digits on the family '{name}': {before[name]:g} in the baseline, {now[name]:g} now."
            return replace(finding, reason=f"{reason} {finding.reason}".strip(), outcome=Verdict.FAIL)
        return replace(finding, outcome=Verdict.PASS) if finding.verdict is Verdict.FAIL else finding


def save(path: str | Path, findings: Sequence[Finding], facts: Mapping[str, Any]) -> None:
    checks = {
        finding.id: {"failed": finding.extra["failed_families"], "digits": finding.extra["digits_by_family"]}
        for finding in findings
        if finding.verdict is not Verdict.UNDECIDED
    }
    kept = {key: facts[key] for key in ("method", "target", "seed", "dtypes", "strict", "convention")}
    save_text(path, json.dumps({"format": FORMAT, **kept, "checks": checks}, indent=1) + "\n")


def load(path: str | Path, method: str) -> Baseline:
    try:
        with open(path, "rb") as file:
            text = file.read(_MOST_BYTES + 1)
        return _parsed(text, method)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except KeyError as error:
        cause = f"it has no {error}"
    except RecursionError:
        cause = "it is nested too deeply"
    except (ValueError, TypeError, AttributeError, OverflowError) as error:
        cause = str(error)[:200]
    raise InputError(f"{path} is not a baseline that --save-baseline wrote for {method}: {cause}")


def _parsed(text: bytes, method: str) -> Baseline:
    if len(text) > _MOST_BYTES:
        raise ValueError(f"it is larger than {_MOST_BYTES // 10**6} MB")
    saved = json.loads(text, parse_constant=int)  # That refuses NaN, against which no digit would ever be lost.
    if saved["format"] != FORMAT:
        raise ValueError(f"its format is {saved['format']!r}, and this version reads {FORMAT}")
    if saved["method"] != method:
        raise ValueError(f"it is for {saved['method']!r}")
    checks = saved["checks"].items()
    failed = {check: [str(family) for family in entry["failed"]] for check, entry in checks}
    digits = {check: {name: float(count) for name, count in entry["digits"].items()} for check, entry in checks}
    dtypes, strict = dtype_names(saved.get("dtypes", ())), bool(saved.get("strict"))
    return Baseline(int(saved["seed"]), dtypes, strict, dict(saved["convention"]), failed, digits)
