"""The cases, their answers and their tolerances as plain files. docs/protocol.md describes them."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from verify.conformance.inputs.cases import cases_for
from verify.conformance.model import Suite
from verify.conformance.options import VACUOUS, Options
from verify.conformance.suites import suite_for
from verify.conformance.targets.program import as_matrix
from verify.evidence import InputError
from verify.saving import save_text

FORMAT = 1


def export(method: str, folder: Path, options: Options) -> int:
    """Write the files, and return how many cases they hold."""
    suite = suite_for(method)
    if folder.is_dir() and any(folder.iterdir()) and not _is_export(folder, suite.name):
        raise InputError(f"{folder} is not empty, and holds no earlier export of {suite.name}")
    with np.errstate(all="ignore"):
        return _write(suite, folder, options)


def _is_export(folder: Path, method: str) -> bool:
    try:
        return bool(json.loads((folder / "manifest.json").read_bytes())["method"] == method)
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return False


def _write(suite: Suite, folder: Path, options: Options) -> int:
    convention, entries = suite.candidate_conventions[0], []
    numbers: Counter[str] = Counter()
    for case in cases_for(suite, options):
        portable = case.layout == "C" and not (case.very_tall or case.advisory)
        known = suite.known(case, options.strict, convention) if portable else None
        if known is None or known.tolerance >= VACUOUS:
            continue
        numbers[case.family] += 1
        name = f"{case.family.replace(' ', '_').replace('(', '').replace(')', '')}_{numbers[case.family]}"
        expected = {}
        for key, (value, tolerance) in known.expected.items():
            stem = f"{name}/{key if key.isidentifier() else 'common_part'}"
            widened = np.maximum(tolerance, options.tolerance * np.abs(value).max(initial=0.0))
            tolerances = _save(folder, f"{stem}.tolerance.csv", np.broadcast_to(widened, np.shape(value)))
            expected[key] = {"value": _save(folder, f"{stem}.csv", value), "tolerance": tolerances}
        entry = {
            "name": name,
            "family": case.family,
            "dtype": case.first.dtype.name,
            "degenerate": known.degenerate,
            "tolerance": max(known.tolerance, options.tolerance),
            "inputs": {key: _save(folder, f"{name}/{key}.csv", value) for key, value in case.inputs.items()},
            "expected": expected,
        }
        entries.append(entry)
    checks = {check.__name__: check.__doc__ for check in suite.checks}
    head = {"format": FORMAT, "method": suite.name, "seed": options.seed, "convention": convention, "checks": checks}
    save_text(folder / "manifest.json", json.dumps(head | {"cases": entries}, indent=1) + "\n")
    return len(entries)


def _save(folder: Path, name: str, value: Any) -> str:
    rows = as_matrix(value).tolist()
    save_text(folder / name, "".join(",".join(map(repr, row)) + "\n" for row in rows))
    return name
