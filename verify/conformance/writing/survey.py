"""The page that shows how each built-in adapter fares."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from verify.conformance.adapters import Adapter, adapters
from verify.conformance.model import convention_text
from verify.conformance.running import check_implementation
from verify.conformance.suites import suite_for
from verify.conformance.verdicts.trials import descriptions
from verify.evidence import Finding, InputError, Result, Verdict
from verify.workers import run_each

_INTRODUCTION = """# How public libraries fare

`verify impl --survey docs/libraries.md` writes this page, by running every built-in adapter that is installed at the
default settings, with seed {seed}. It was measured with {versions}.

A number is the correct digits on ordinary inputs, for a check that passes on all inputs. **fail** is a fault under
[the contract](implementations.md), which can ask for more than a library promises: some are documented trade-offs, and
none has been confirmed by the library's maintainers. A dash marks a check that did not apply. Conventions and declared
approximations are not faults. The last list of each method gives what fails only with `--strict` or another `--dtype`.
"""


def survey(method: str | None, seed: int, jobs: int | None, progress: Callable[[int, int | None], None]) -> str:
    installed = [adapter for adapter in adapters(method) if adapter.version()]
    pairs = {}
    for place, outcome in run_each({i: partial(_runs, adapter, seed) for i, adapter in enumerate(installed)}, jobs):
        if outcome.stopped:
            raise InputError(f"the check of {installed[place].name} {outcome.reason}")
        pairs[place] = outcome.value
        progress(len(pairs), len(installed))
    runs: dict[str, list[tuple[Result, Result]]] = {}
    for place, adapter in enumerate(installed):
        runs.setdefault(adapter.method, []).append(pairs[place])
    versions = ", ".join(sorted({adapter.version() for adapter in installed}, key=str.lower))
    sections = ["\n".join(_section(name, pairs)) for name, pairs in runs.items()]
    return "\n".join([_INTRODUCTION.format(seed=seed, versions=versions), *sections])


def _runs(adapter: Adapter, seed: int) -> tuple[Result, Result]:
    """At the default settings, and at the hardest."""
    check = partial(check_implementation, adapter.method, adapter.name, seed=seed)
    return check(), check(strict=True, dtype=() if adapter.library == "R" else ("float32", "int"))


def _section(method: str, pairs: Sequence[tuple[Result, Result]]) -> Iterator[str]:
    checks, plain = list(descriptions(suite_for(method))), [result for result, _ in pairs]
    yield f"## {method}\n\n| Adapter | {' | '.join(checks)} |\n|---{'|---' * len(checks)}|"
    for result in plain:
        found = {finding.id: finding for finding in result.results}
        yield f"| `{result.extra['target']}` | {' | '.join(_cell(found.get(check)) for check in checks)} |"
    lists = {
        "Faults": [_faults(result) for result in plain],
        "Conventions": [convention_text(result.extra["convention"]) for result in plain],
        "Declared approximations": [_approximation(result) for result in plain],
        "With `--strict --dtype float32,int`": [_further_faults(*pair) for pair in pairs],
    }
    for title, texts in lists.items():
        by_text: dict[str, list[str]] = {}
        for result, text in zip(plain, texts, strict=True):
            by_text.setdefault(text, []).append(f"`{result.extra['target']}`")
        if lines := [f"- {', '.join(names)}: {text}".replace(" \n", "\n") for text, names in by_text.items() if text]:
            yield "\n".join([f"\n{title}:\n", *lines])
    yield ""


def _cell(finding: Finding | None) -> str:
    if finding is None:
        return "–"
    if finding.verdict is not Verdict.PASS:
        return f"**{finding.verdict}**"
    return "pass" if finding.extra["digits"] is None else f"{finding.extra['digits']:.0f}"


def _faults(result: Result) -> str:
    reasons: dict[str, str] = {}
    for finding in (finding for finding in result.results if finding.verdict is not Verdict.PASS):
        reasons.setdefault(finding.extra.get("family", ""), f"`{finding.id}`. {finding.reason}")
    return "".join(f"\n  - {reason}" for reason in reasons.values())


def _approximation(result: Result) -> str:
    return f"judged to a relative error of {result.extra['tolerance']:g}" if result.extra["tolerance"] else ""


def _further_faults(plain: Result, harder: Result) -> str:
    def failed(result: Result) -> list[str]:
        return [family for finding in result.results for family in finding.extra.get("failed_families", ())]

    further = [name for name in dict.fromkeys(failed(harder)) if name.removesuffix(" (float32)") not in failed(plain)]
    others = " and others" if len(further) > 6 else ""
    return f"fails on {', '.join(further[:6])}{others}" if further else ""
