"""How one reply is judged."""

from dataclasses import replace

import numpy as np
import pytest

from tests.conformance.scripted import SUITE, TOLERANCE, answer, case
from verify.conformance import measures
from verify.conformance.model import Known
from verify.conformance.targets.answers import as_arrays, changed_arguments, laid_out, refilled, usable
from verify.conformance.targets.calling import Reply
from verify.conformance.verdicts.trials import WORST_RATIO, judged, worst_ratio

PLAIN, DEGENERATE, LARGE = case(), case(value=0), case(shape=(2001, 1))
TALL, WIDE, ADVISORY = case(shape=(10_001, 1)), case(shape=(1, 201)), case(shape=(2001, 1), advisory=True)


def trial(case, reply, declared=0.0, **known):
    return judged(SUITE, case, replace(SUITE.known(case, False, {"sign": "plus"}), **known), reply, declared)


@pytest.mark.parametrize(
    ("measure", "declared", "expected"),
    [
        (None, 0, None),
        (([1, -4], 0.125), 0, (3200, 4)),
        (([0.5, 0.25], [0.125, 0.03125]), 0, (800, 0.5)),
        (([0.5, 0.25], [0.125, 0.03125]), 0.125, (400, 0.5)),
        (([9, 0.125], [0.25, 0.125]), 0, (100, 0.125)),
        ((9, 0.25), 0, None),
        (([0, np.nan], 0.125), 0, (WORST_RATIO, np.inf)),
    ],
)
def test_the_worst_ratio_is_over_the_entries_whose_tolerance_means_something(measure, declared, expected):
    with np.errstate(all="ignore"):
        assert worst_ratio(measure, declared) == expected


def test_an_error_may_reach_the_tolerance():
    assert trial(PLAIN, answer(PLAIN, TOLERANCE)).failures == []
    assert trial(PLAIN, answer(PLAIN, -1.001 * TOLERANCE)).failures == ["sums"]
    assert trial(PLAIN, answer(PLAIN, 1e-4), declared=1e-3).failures == []
    assert trial(DEGENERATE, answer(DEGENERATE, 1e-4)).failures == ["sums"]


@pytest.mark.parametrize(
    ("given", "ending", "message", "outcome"),
    [
        (PLAIN, "exception", "raised", "fails"),
        (PLAIN, "exception", "raised MemoryError", "fails"),
        (PLAIN, "out of scope", "no", "declared out of scope"),
        (DEGENERATE, "exception", "raised", "refused a degenerate input"),
        (DEGENERATE, "crash", "crashed", "fails"),
        (DEGENERATE, "time", "ran out of time", "fails"),
        (case(shape=(2000, 1)), "time", "ran out of time", "fails"),
        (case(shape=(1, 200)), "memory", "needed more than", "fails"),
        (LARGE, "time", "ran out of time", "doubt"),
        (LARGE, "memory", "needed more than", "doubt"),
        (LARGE, "crash", "crashed", "fails"),
        (TALL, "time", "ran out of time", "could not manage a very large input"),
        (WIDE, "exception", "cannot allocate vector", "could not manage a very large input"),
        (TALL, "exception", "raised IndexError", "fails"),
    ],
)
def test_what_no_answer_counts_as(given, ending, message, outcome):
    found = trial(given, Reply(ending, message))
    assert found.failures == (["runs"] if outcome == "fails" else [])
    assert (message in found.doubt) == (outcome == "doubt")
    assert ("--time-limit" in found.doubt) == (outcome == "doubt" and ending == "time")
    assert found.notes == ([] if outcome in ("fails", "doubt") else [(outcome, message)])


def test_an_advisory_input_is_noted_and_never_judged():
    wrong, right, slow = (trial(ADVISORY, reply) for reply in (answer(ADVISORY, 1), answer(ADVISORY), Reply("time")))
    assert (wrong.readings, right.readings, right.notes, slow.doubt) == ({}, {}, [], "")
    assert "only with --strict" in wrong.notes[0][0]


def test_where_no_digit_can_be_asked_for_a_refusal_is_allowed():
    for reply in (Reply("exception"), answer(PLAIN, np.nan)):
        assert trial(PLAIN, reply, tolerance=0.24).failures != []
        refused = trial(PLAIN, reply, tolerance=0.25)
        assert (refused.failures, refused.notes[0][0]) == ([], "refused a degenerate input")


def test_side_effects():
    assert trial(PLAIN, answer(PLAIN, changed=["X"])).failures == ["input_unchanged"]
    assert trial(DEGENERATE, Reply("exception", changed=["X"])).failures == ["input_unchanged"]
    assert trial(PLAIN, answer(PLAIN, overwrote=True)).failures == ["stateless"]
    printing = trial(PLAIN, answer(PLAIN, printed=True))
    assert (printing.failures, printing.notes) == ([], [("printed to standard output", "")])


def test_each_key_that_is_returned_is_checked():
    plain = trial(PLAIN, answer(PLAIN))
    assert (set(plain.readings), plain.notes) == ({"input_unchanged", "runs", "output", "stateless", "sums"}, [])
    assert trial(PLAIN, Reply("answer", arrays={"sums": np.ones(1), "again": np.zeros(1)})).failures == ["again"]
    assert trial(PLAIN, Reply("answer", arrays={"again": np.zeros(1)})).failures == ["output", "again"]
    assert trial(PLAIN, Reply("answer", arrays="returned None")).failures == ["output"]
    assert "'other'" in trial(PLAIN, Reply("answer", arrays={"sums": np.ones(1), "other": ""})).notes[0][0]


class Unwilling:
    def __array__(self, *arguments, **keywords):
        raise RuntimeError("detach me first")


@pytest.mark.parametrize(
    ("returned", "flaw"),
    [
        (None, "returned None, not a dict"),
        ((1, 2), "returned a tuple, not a dict"),
        ({}, "the key 'values' is missing"),
        ({"values": None}, "the key 'values' is missing"),
        ({"values": [1j, 0]}, "values is complex"),
        ({"values": [[1], [2]]}, "values has the wrong shape, (2, 1) for (2,)"),
        ({"values": [1]}, "values has the wrong shape, (1,) for (2,)"),
        ({"values": [0] * 10}, "values has the wrong shape, (10,) for (2,)"),
        ({"values": [0] * 11}, "values has the wrong shape, (11,), which is far too large"),
        ({"values": [[1], 2]}, "values is not an array of numbers"),
        ({"values": Unwilling()}, "values is not an array of numbers"),
        ({"values": "12"}, "values is not an array of numbers: 12"),
        ({"values": [1, np.inf]}, "values holds infinity"),
        ({"values": [1, np.nan]}, "values holds NaN"),
        (dict.fromkeys(range(100)), "the key 'values' is missing"),
        (dict.fromkeys(range(101)), "returned a dict of 101 keys, and 100 is the limit"),
    ],
)
def test_malformed_answers(returned, flaw):
    assert usable(as_arrays(returned, 10), {"values": (2,)}, 1, Known(tolerance=1)) == ({}, [flaw])


def test_shapes_that_are_allowed():
    def allowed(value, shape):
        return not usable(as_arrays({"key": value}), {"key": shape}, 1, Known(tolerance=1, fewest=2, count=3))[1]

    assert [k for k in range(6) if allowed(np.ones((4, k)), (4, "k"))] == [2, 3]
    assert [allowed(value, ()) for value in (1, [1], [[1]], [1, 1])] == [True, True, True, False]


def test_an_answer_is_a_copy_in_float64():
    returned = {"whole": np.ones(2, np.int8), "real": np.ones(2)}
    arrays = as_arrays(returned)
    assert arrays["whole"].dtype == np.float64
    assert not np.shares_memory(arrays["real"], returned["real"])


@pytest.mark.parametrize(
    ("layout", "strides"), [("C", (24, 8)), ("F", (8, 16)), ("strided", (144, 24)), ("reversed", (-24, -8))]
)
def test_an_argument_is_a_copy_in_its_layout(layout, strides):
    matrix = np.arange(6.0).reshape(2, 3)
    copy, row = laid_out(matrix, layout), laid_out(matrix[0], layout)
    assert (copy.tolist(), copy.strides, row.tolist(), laid_out(3, layout)) == (matrix.tolist(), strides, [0, 1, 2], 3)
    assert not np.shares_memory(copy, matrix)
    assert not np.shares_memory(row, matrix)
    assert changed_arguments({"X": matrix, "y": matrix[0], "r": 3}, [copy, row + 1, 3]) == ["y"]


def test_an_earlier_argument_is_used_again_only_where_it_fits():
    old, fresh = np.zeros((2, 2)), np.eye(2)
    for other in (np.asfortranarray(fresh), fresh.astype(int), np.ones((3, 2))):
        assert refilled([old], [other])[0] is other
    assert refilled([], [fresh])[0] is fresh
    again, count = refilled([old, 1], [fresh, 2])
    assert (again is old, old.tolist(), count) == (True, fresh.tolist(), 2)
    old.flags.writeable = False
    assert refilled([old], [fresh])[0] is fresh


def test_measures():
    assert measures.pair_slack(2).tolist() == [[1, 20], [20, 1]]
    assert measures.departure_from_orthonormal(np.array([[2, -1], [0, 1], [0, 0]])).tolist() == [[3, 2], [2, 1]]
    columns = np.array([[3, 0, -3], [4, 0, -4]]) * [2.0**900, 1, 2.0**-900]
    assert measures.lengths(columns).tolist() == [5 * 2.0**900, 0, 5 * 2.0**-900]
    assert measures.eigen_residuals(np.diag([3.0, 2]), np.eye(2), np.array([9, 1])).tolist() == [0, 3]
    assert measures.silent_drop(0.5, 0.75, None) is None
    drops = [measures.silent_drop(found, 0.75, 0.5) for found in (0.5, 0.50002, 0.50003, 0.1)]
    assert drops == [(0.25, 0.01), (pytest.approx(0.24998), 0.01), (0, 0.01), (0, 0.01)]
