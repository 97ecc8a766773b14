"""`check_theorem`, and the same as one pytest test a claim."""

import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from verify.claims.theorems.loader import Named, load
from verify.claims.theorems.routines import EXAMPLES, Options
from verify.claims.theorems.run import TIME_LIMIT, Run
from verify.claims.theorems.views import run_blocks
from verify.document import Text
from verify.evidence import DEFAULT_SEED, Finding, Interrupted, Result, Verdict


def check_theorem(
    *theorems: Named,
    seed: int = DEFAULT_SEED,
    examples: int = EXAMPLES,
    digits: int | None = None,
    jobs: int | None = None,
    time_limit: float = TIME_LIMIT,
    progress: Callable[[int, int | None], None] | None = None,
) -> Result:
    """Check built-in theorems by name, theorem files, or `Theorem` objects; with no argument, all that are built in.

    The run passes when every claim meets its expectation. `time_limit` is for each example, property and proof.
    """
    return _result(Run(load(*theorems), Options(seed, examples, digits), jobs, time_limit, progress))


def _result(run: Run) -> Result:
    unfinished = []
    try:
        run.perform()
    except KeyboardInterrupt:
        unfinished = [Finding("the rest", Verdict.UNDECIDED, reason="the run was interrupted")]
    done = [(topic, findings) for topic in run.topics if (findings := run.findings(topic))]
    blocks = list(run_blocks(done))
    if unfinished:
        blocks[-1] = Text("undecided: the run was interrupted, and this is what had finished", "unsure")
    everything = [each for _, findings in done for each in findings]
    result = Result("verify theorems", everything + unfinished, blocks, run.options.seed)
    if unfinished:
        raise Interrupted(result)
    return result


def theorem_tests(*theorems: Named, seed: int = DEFAULT_SEED, examples: int = EXAMPLES) -> Any:
    """A pytest function with one test a claim: `test_claims = verify.theorem_tests("my_theorem.py")`.

    A file is looked for beside the test's own file, and then in the working directory.
    """
    import pytest

    beside = Path(sys._getframe(1).f_globals.get("__file__", "")).parent
    found = {each: beside / each for each in theorems if isinstance(each, str | Path) and str(each).endswith(".py")}
    topics = load(*(found[each] if each in found and found[each].is_file() else each for each in theorems))

    @cache
    def result(place: int) -> Result:
        return _result(Run([topics[place]], Options(seed, examples)))

    # A property has no verdict of its own unless something is amiss, and then it must fail a test too.
    names = [
        (i, name)
        for i, topic in enumerate(topics)
        for name in (*topic.listed, *(p.id for p in topic.routines("property")))
    ]
    # With pytest-xdist's `--dist loadgroup`, each module runs once.
    group = pytest.mark.xdist_group if "xdist" in sys.modules else None
    cases = [
        pytest.param(i, name, id=name, marks=[group(topics[i].name)] if group else [])
        for i, name in dict.fromkeys(names)
    ]

    @pytest.mark.parametrize(("place", "claim"), cases)
    def test(place: int, claim: str) -> None:
        findings = [each for each in result(place).results if each.id == claim]
        assert findings or claim not in topics[place].listed
        if findings and findings[0].standing is not Verdict.PASS:
            pytest.fail(str(Result(claim, findings, list(run_blocks([(topics[place], findings)])))), pytrace=False)

    return test
