"""How a run is judged: conventions, giving up, state, and the findings."""

import itertools

import numpy as np
import pytest

from tests.conformance.scripted import TOLERANCE, answer, case, failures, judge
from verify import Evidence
from verify.conformance.model import Case
from verify.conformance.targets.calling import Reply
from verify.conformance.verdicts.findings import checked, digits, notes


def right(case, history):
    return answer(case)


def findings(judge):
    return {item.finding.id: item.finding for item in checked(judge)}


def test_a_convention_is_found_on_the_ordinary_inputs_and_then_held_to():
    def negated(case, history):
        return answer(case, -2 * case.first.sum() if case.family == "ordinary" else 0)

    for declared in (0.0, 0.2):  # A declared tolerance would hide the difference at 0.01.
        found = judge(negated, [case(value=0.01), case("other"), case("other", np.nan)], tolerance=declared)
        assert (found.convention, failures(found), len(found.caller.limits)) == ({"sign": "minus"}, [[], ["sums"]], 2)


@pytest.mark.parametrize(("returned", "sign"), [(-1.001, "minus"), (-0.01, "plus"), (1.001, "plus")])
def test_a_wrong_answer_gets_the_convention_that_is_clearly_nearest(returned, sign):
    assert judge(lambda case, _: answer(case, returned - 1), [case()]).convention == {"sign": sign}


def test_the_convention_is_the_one_that_misses_by_the_fewest_digits_over_all_inputs():
    def minus_when_large(case, history):
        return answer(case, -2 * case.first.sum() * (case.first.sum() >= 1))

    cases = [case(value=value) for value in (1, 1e-7, 1e-7, 1e-7)]  # 9.3 digits against three times 2.3
    assert judge(minus_when_large, cases).convention == {"sign": "minus"}
    assert judge(minus_when_large, [*cases, case(value=2e-7), case(value=3e-7)]).convention == {"sign": "plus"}


def test_the_options_reach_every_trial():
    def nearly(case, history):
        return answer(case, TOLERANCE / 2)

    for options, failed in (({}, []), ({"strict": True}, ["sums"]), ({"strict": True, "tolerance": 1e-6}, [])):
        found = judge(nearly, [case()], **options)
        assert failures(found) == [failed] == [found.attempt(case()).failures]
    assert found.attempt(case(value=np.nan)) is None
    assert judge(lambda case, _: answer(case, -2 * case.first.sum()), [case(value=1e-11)], strict=True).convention == {
        "sign": "minus"
    }


@pytest.mark.parametrize(("ending", "tried"), [("memory", 2), ("crash", 12), ("exception", 20)])
def test_a_target_is_given_up_after_so_many_lost_processes_in_a_row(ending, tried):
    found = judge(lambda *_: Reply(ending), [case(str(place)) for place in range(20)])
    assert (len(found.trials), found.left_out) == (tried, 20 - tried)
    mixed = [case(str(place), place % 2) for place in range(30)]
    now_and_then = judge(lambda case, _: Reply(ending) if case.first else answer(case), mixed)
    assert (len(now_and_then.trials), now_and_then.left_out) == (30, 0)


def test_inputs_that_may_be_too_large_get_little_time_and_never_end_the_run():
    optional = [case("a", shape=(1, 201)), case("b", shape=(10_001, 1)), case("c", advisory=True)]
    found = judge(lambda *_: Reply("memory", "needed more than"), [*optional, case("d")])
    assert (failures(found), found.caller.limits) == ([[]] * 3 + [["runs"]], [5] * 3 + [20])


@pytest.mark.parametrize(("seconds", "later_limit"), [(0.01, 1), (0.3, 3), (9, 20)])
def test_after_a_hang_its_family_is_spared_and_calls_get_less_time(seconds, later_limit):
    def hangs(case, history):
        return Reply("time") if case.first > 1 else answer(case, seconds=seconds)

    found = judge(hangs, [case(), case("a", 2), case("a"), case("a"), case("b")])
    assert (failures(found), found.left_out, found.caller.limits) == ([[], ["runs"], []], 2, [20, 20, later_limit])
    assert notes(found) == ["was spared 2 inputs after it crashed, or ran out of time or memory"]


def test_only_a_call_that_had_its_full_time_has_hung():
    found = judge(lambda *_: Reply("time"), [case(), case(), *(case(name) for name in "abcdef")])
    assert (failures(found), found.left_out, found.caller.limits) == ([["runs"]], 7, [20, 1, 1, 1])


def test_slowness_on_a_large_input_costs_later_calls_no_time_and_leaves_doubt():
    def slow(case, history):
        return Reply("time", "ran out of time") if case.entries > 1 else answer(case)

    found = judge(slow, [case("a", shape=(2001, 1)), case("b")])
    assert found.caller.limits == [20, 20]
    assert findings(found)["coverage"].verdict == "undecided"
    assert findings(found)["coverage"].reason.startswith("It ran out of time on the family 'a'")


@pytest.mark.parametrize(("ordinary_error", "error", "failed"), [(0, 0, []), (0, 1, ["invariance"]), (1, 1, ["sums"])])
def test_order_is_blamed_only_while_the_ordinary_inputs_pass(ordinary_error, error, failed):
    errors = {"ordinary": ordinary_error / 8, "other": 1, "reordered": error}
    found = judge(lambda case, _: answer(case, errors[case.family]), [*map(case, errors)])
    assert failures(found)[1:] == [["sums"], failed]
    assert ("invariance" in found.trials[-1].readings) == (not ordinary_error)
    if failed == ["invariance"]:
        assert "'sums' fails once the input is reordered" in findings(found)["invariance"].reason


@pytest.mark.parametrize(("calls", "earlier"), [(1, 1), (3, 3), (6, 6)])
@pytest.mark.parametrize("family", ["ordinary", "reordered"])
def test_state_is_blamed_with_the_calls_that_show_it(calls, earlier, family):
    cases = [case(), *(case(family, value) for value in range(2, calls + 2))]
    found = judge(lambda case, history: answer(case, (len(history) >= calls) / 8), cases, restartable=True)
    assert failures(found) == [[]] * calls + [["stateless"]]
    assert found.trials[-1].earlier == cases[:earlier]
    assert "'sums' fails after other calls" in findings(found)["stateless"].reason


def test_the_fewest_earlier_calls_are_kept_and_later_failures_follow_them():
    def spoiled(case, history):
        return answer(case, case.first.sum() == 3 or any(earlier.first == 2 for earlier in history))

    cases = [case("a", value) for value in (1, 1, 2, 1, 2, 1, 3)]
    found = judge(spoiled, cases, restartable=True)
    assert failures(found) == [[], [], [], ["stateless"], [], ["stateless"], ["sums"]]
    assert [trial.earlier for trial in found.trials if trial.earlier] == [[cases[2]]]
    assert {item.finding.id: item.witness for item in checked(found)}["stateless"] is found.trials[3]
    assert failures(judge(spoiled, cases)) == [[]] * 3 + [["sums"]] * 4  # A program is never restarted.


def test_a_changed_answer_needs_the_call_before():
    cases = [case(), case("a"), case("a"), case("b")]
    found = judge(lambda case, _: answer(case, overwrote=case.family == "b"), cases, restartable=True)
    assert (failures(found)[-1], found.trials[-1].earlier, found.caller.restarts) == (["stateless"], [cases[2]], 0)


def test_a_plain_fault_is_tried_in_a_new_process_only_a_few_times():
    found = judge(lambda case, _: answer(case, 1), [case("a") for _ in range(9)], restartable=True)
    assert (failures(found), found.caller.restarts) == ([["sums"]] * 9, 5)


@pytest.mark.parametrize("errors", [[0, 1, 0, 0], [0, 1, 0, 0, 1, 0, 0, 0, 0, 1]])
def test_chance_is_not_taken_for_state(errors):
    stream = itertools.chain(errors, itertools.repeat(0))
    found = judge(lambda case, _: answer(case, next(stream)), [case("a"), case("a")], restartable=True)
    assert failures(found) == [[], ["sums"]]


@pytest.mark.parametrize(("flukes", "blamed"), [(4, "stateless"), (5, "sums")])
def test_the_search_for_state_ends_after_a_few_failures_that_do_not_recur(flukes, blamed):
    seen = set()

    def behaviour(case, history):
        first_time = case not in seen
        seen.add(case)
        return answer(case, (case.family == "fluke" and first_time) or (case.family == "last" and bool(history)))

    cases = [case("a"), *(case("fluke") for _ in range(flukes)), case("last")]
    assert failures(judge(behaviour, cases, restartable=True)) == [[]] + [[blamed]] * (flukes + 1)


def test_only_a_right_answer_is_remarked_on():
    def behaviour(case, history):
        return Reply("exception") if case.first == 0 else answer(case, case.first.sum() == 2)

    cases = [case(), case("a", 2), case("b", 0), case("c", advisory=True)]
    found = judge(behaviour, cases, remark=lambda answer, known: f"gave {answer['sums'] * (known.count + 1)}")
    assert notes(found) == ["gave [1.] (1 of the inputs: ordinary)", "refused a degenerate input (1 of the inputs: b)"]


def test_a_pass_needs_a_number_that_was_checked():
    assert {found.verdict for found in findings(judge(right, [case()])).values()} == {"pass"}
    refusing = findings(judge(lambda *_: Reply("exception"), [case(value=0)]))
    assert {name: found.verdict for name, found in refusing.items()} == {
        "input_unchanged": "pass",
        "coverage": "undecided",
    }
    assert list(findings(judge(lambda *_: Reply("exception"), [case()]))) == ["runs", "input_unchanged"]


def test_a_pass_has_the_figures_that_a_baseline_needs():
    found = findings(judge(lambda case, _: answer(case, 2.0**-32), [case(), case("a")]))
    assert found["sums"].evidence == [Evidence("float", "worst ratio 25 of 100 allowed", 2)]
    assert found["sums"].extra["digits_by_family"] == {"ordinary": 9.6, "a": 9.6}
    assert found["runs"].evidence == [Evidence("float", "no fault", 2)]


@pytest.mark.parametrize(
    ("rows", "shown"),
    [(5000, [["1"]] * 5000), (5001, "5001 x 1 entries, which --repro writes out")],
    ids=["whole", "too large"],
)
def test_an_input_that_cannot_be_shrunk_is_shown_as_it_is(rows, shown):
    given = Case("reordered", {"X": np.ones((rows, 1), int)})
    found = judge(lambda case, _: answer(case, case.family == "reordered"), [case(), given])
    assert findings(found)["invariance"].counterexample == {"X": shown}


def test_digits():
    assert [digits(error) for error in (0, 1e-30, 3e-7, 1, 50, np.inf)] == [16, 16, 6.5, 0, 0, 0]


def test_a_finding_has_the_worst_figures_and_the_clearest_input():
    errors = {1: 1e-12, 2: 1e-10, 3: 0.5, 4: 0, 5: 0.125, 6: 1}
    families = {1: "ordinary", 2: "ordinary", 3: "seldom", 4: "seldom", 5: "always", 6: "varied shapes"}
    found = judge(lambda case, _: answer(case, errors[case.first.sum()]), [case(families[v], v) for v in errors])
    finding = findings(found)["sums"]
    assert (finding.verdict, finding.counterexample, finding.evidence[0].cases) == ("fail", {"X": [["5.0"]]}, 6)
    assert finding.reason == (
        "On the family 'always' (X is 1 x 1): error ratio 1.34e+10 where 100 is allowed, 0.9 digits right."
    )
    assert finding.extra == {
        "description": "Each row is added up.",
        "family": "always",
        "ratio": 1.34e10,
        "input": "X is 1 x 1",
        "worst": {"family": "varied shapes", "ratio": 1.07e11},
        "digits": 10,
        "digits_by_family": {"ordinary": 10, "seldom": 0.3, "always": 0.9, "varied shapes": 0},
        "failed_families": ["seldom", "always", "varied shapes"],
        "diagnosis": "",
        "comparison": {"returned": ["5.125"], "right": ["5.0"]},
    }


def test_a_plain_family_is_shown_first_and_its_input_is_shrunk():
    def wrong(case, history):
        return answer(case, case.entries >= 3)

    found = judge(wrong, [case(), case(shape=(1, 40)), case(shape=(1, 9)), case("always", shape=(1, 3))])
    finding = findings(found)["sums"]
    assert (finding.extra["family"], finding.extra["input"]) == ("ordinary", "X is 1 x 3")
