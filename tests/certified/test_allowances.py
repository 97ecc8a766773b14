"""Each rule of a comparison, just inside and just outside what docs/certified.md allows."""

from fractions import Fraction

import numpy as np
import pytest

from verify import InputError, Verdict, certified
from verify.certified import directions
from verify.certified.printing import digits_in

PASS, FAIL, UNDECIDED = Verdict.PASS, Verdict.FAIL, Verdict.UNDECIDED
TOLERANCE = 1e-8
EDGE = pytest.mark.parametrize(("share", "verdict"), [(0.97, PASS), (1.03, FAIL)])


def _judged(matrix, vectors, tolerance=TOLERANCE, method=certified.eigh):
    found = method(matrix, 30)
    theirs = {"values": list(found.values), "vectors": vectors}
    return certified.compare(found, theirs, tolerance).vectors["vectors"]


def _turned(size, first, second, angle):
    vectors = np.eye(size)
    vectors[np.ix_([first, second], [first, second])] = [[1, -angle], [angle, 1]]
    return vectors


@EDGE
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("values", [[4, 1], [1, -4]])
def test_a_value_may_be_off_by_the_tolerance_of_the_largest_in_size(share, verdict, sign, values):
    found = certified.eigh(np.diag(values), 30)
    for index in (0, 1):
        theirs = np.array(values) + np.eye(2)[index] * sign * share * 4 * TOLERANCE
        assert certified.compare(found, theirs, TOLERANCE).verdict is verdict


@EDGE
def test_a_value_may_be_off_by_its_printing_too(share, verdict):
    found = certified.eigh([[1.25 + share * (0.005 + 0.00125)]], 30)
    assert certified.compare(found, ["1.25"], 0.001).verdict is verdict


@EDGE
@pytest.mark.parametrize("second", [3, 2 + 1e-5, 2 + 9 * 4 * TOLERANCE])
def test_a_vector_may_turn_by_the_error_over_its_gap(share, verdict, second):
    vectors = _turned(4, 1, 2, share * 4 * TOLERANCE / (second - 2))
    items = _judged(np.diag([4, second, 2, 0]), vectors)
    assert [item.verdict for item in items] == [PASS, verdict, verdict, PASS]


def test_values_that_the_error_can_mix_are_judged_together():
    items = _judged(np.diag([4, 2 + 7.5 * 4 * TOLERANCE, 2]), _turned(3, 1, 2, 1))
    assert [(item.verdict, item.note) for item in items] == [(PASS, ""), *[(PASS, "judged by the subspace of 2-3")] * 2]


@EDGE
@pytest.mark.parametrize("lengths", [(1, 1), (-30, 1e-3), (1e-3, 5), (-1e-200, -1e200)])
@pytest.mark.parametrize("apart", [0, 1e-5])
def test_vectors_of_close_values_must_be_orthogonal(share, verdict, lengths, apart):
    vectors = np.eye(3)
    vectors[1, 2] = share * 2 * 4 * TOLERANCE / 2
    vectors[1:] = np.array([[1, -1e-4], [1e-4, 1]]) @ vectors[1:]
    item = _judged(np.diag([4, 2 + apart, 2]), vectors * [1, *lengths])[2]
    assert (item.verdict, "not orthogonal to vector 2" in item.note) == (verdict, verdict is FAIL)


@pytest.mark.parametrize(("lean", "verdict"), [("0.007", PASS), ("-0.007", PASS), ("0.009", FAIL), ("-0.009", FAIL)])
@pytest.mark.parametrize("cleared_in_floats", [True, False])
def test_the_printing_of_both_vectors_excuses_their_angle(lean, verdict, cleared_in_floats, monkeypatch):
    """Rounding can turn one vector by 0.0071 and the other by 0.00071, in either order."""
    if not cleared_in_floats:
        monkeypatch.setattr(directions, "gamma", lambda terms: 1)
    vectors = np.array([["1.01", f"{float(lean) - 0.01:.3f}"], ["0.01", "1.001"]], dtype=object)
    for columns in (vectors, vectors[:, ::-1]):
        assert _judged(np.eye(2), columns)[1].verdict is verdict


@EDGE
def test_zero_is_a_neighbour_only_where_directions_lack_a_value(share, verdict):
    vectors = _turned(3, 1, 2, share * 4 * TOLERANCE / 0.5)[:, :2]
    assert _judged([[4, 0, 0], [0, 0.5, 0]], vectors, method=certified.svd)[1].verdict is verdict
    vectors = _turned(2, 0, 1, share * 4 * TOLERANCE / 3.5)
    assert _judged([[4, 0], [0, 0.5]], vectors, method=certified.svd)[1].verdict is verdict


@pytest.mark.parametrize("last", [0, 1e-9])
def test_the_vector_of_a_value_near_zero_may_be_any_null_vector(last):
    matrix = [[4, 0, 0], [0, last, 0]]
    free, leaning = ([[1, 0], [0, 0], [0, 1]], [[1, 1e-6], [0, 0], [0, 1]])
    assert [_judged(matrix, vectors, method=certified.svd)[1].verdict for vectors in (free, leaning)] == [PASS, FAIL]


def test_a_value_tied_with_zero_frees_its_vector_at_any_tolerance():
    found = certified.svd([[4, 0, 0], [0, 1e-30, 0]])
    theirs = {"s": found.values, "v": np.eye(3)[:, [0, 2]]}
    assert certified.compare(found, theirs, 0).vectors["v"][1].verdict is not FAIL


def test_a_vector_near_zero_is_no_more_right_for_passing():
    item = _judged([[4, 0, 0], [0, 1e-9, 0]], [[1, 0], [0, 0], [0, 1]], method=certified.svd)[1]
    assert (item.digits, item.error) == (0, 1)


def test_coarse_printing_hides_only_what_it_could_have_caused():
    def verdicts(vectors):
        return [item.verdict for item in _judged(np.diag([2, 1]), vectors)]

    assert verdicts([["1", "0"], ["0", "1"]]) == [PASS, PASS]
    assert verdicts([["2", "0"], ["1", "1"]]) == [FAIL, PASS]
    assert verdicts([["1", "0"], ["1", "1"]])[0] is not PASS
    assert verdicts([["0.44", "0.01"], ["0.01", "0.55"]]) == [FAIL, FAIL]
    assert verdicts([["0.444", 0.0], [0.0003, "0.555"]]) == [PASS, PASS]


def test_printed_canonical_weights_pass():
    x, y = np.random.default_rng(0).normal(size=(2, 30, 2)) * [3, 0.2]
    found = certified.cca(x, y)
    printed = np.char.mod("%.3f", found.x_weights)
    assert certified.compare(found, {"values": found.values, "x_weights": printed}).verdict is PASS
    printed[0, 0] = f"{found.x_weights[0, 0] + 0.02:.3f}"
    assert certified.compare(found, {"values": found.values, "x_weights": printed}).verdict is FAIL


def test_canonical_weights_are_free_in_sign_but_not_in_cancellation():
    x, y = np.random.default_rng(0).normal(size=(2, 30, 2))
    found = certified.cca(x @ [[1, 1], [0, 1e-6]], y)
    theirs = {"values": found.values, "x_weights": found.x_weights, "y_weights": -found.y_weights}
    assert certified.compare(found, theirs, 1e-6).verdict is PASS
    theirs["x_weights"] = found.x_weights * [[1], [1 + 1e-7]]
    assert certified.compare(found, theirs, 1e-6).verdict is FAIL


@pytest.mark.parametrize("shape", [(3, 1), (3, 2), (3, 4), (2, 3)])
def test_vectors_must_match_the_values_in_number_and_length(shape):
    with pytest.raises(InputError, match="must hold 3 vectors of length 3"):
        _judged(np.diag([3, 2, 1]), np.ones(shape))


def test_digits_are_rounded_down():
    ratios = ("0.5", "1", "9.99", "10", "99.9", "100")
    assert [digits_in(Fraction(ratio)) for ratio in ratios] == [0, 0, 0, 1, 1, 2]


def test_negative_and_small_values_have_digits():
    comparison = certified.compare(certified.eigh([["0.5", 0, 0], [0, 0, 0], [0, 0, -2]], 30), [0.50002, 0, -2.0003])
    assert [item.digits for item in comparison.values] == [4, None, 3]


@EDGE
def test_the_default_tolerance(share, verdict):
    assert certified.compare(certified.eigh(np.eye(2), 30), [1 + share * 200 * 2.0**-52, 1]).verdict is verdict


def test_bounds_too_wide_to_tell_leave_a_vector_undecided():
    found = certified.eigh(np.diag([2, 1]))
    blur = float(found.angle(0, 1))
    theirs = {"values": [2, 1], "vectors": _turned(2, 0, 1, blur / 2)}
    assert certified.compare(found, theirs, 0).vectors["vectors"][0].verdict is UNDECIDED


def test_coarse_values_are_undecided_only_if_they_could_be_right():
    def verdict(values, theirs):
        return certified.compare(certified.eigh(np.diag(values), 20), theirs).verdict

    assert verdict([0.01, -0.7], ["0", "-1"]) is verdict([0.7, 0.01], ["1", "0"]) is UNDECIDED
    assert (verdict([0.7], ["2"]), verdict([0.95], ["1"]), verdict([2.4], ["2"])) == (FAIL, PASS, PASS)


def test_wide_data_have_zero_variances_past_their_rows():
    found = certified.pca([[0, 0, 0], [2, 0, 0]], digits=20)
    verdicts = [certified.compare(found, [2, 1, last]).values[2].verdict for last in (0, 1e-3, -1e-3)]
    assert verdicts == [PASS, FAIL, FAIL]
    for wide, values in ((found, [2, 0, 0, 0]), (certified.svd([[2, 0, 0]]), [2, 0])):
        with pytest.raises(InputError, match=f"has {len(values)} values"):
            certified.compare(wide, values)


def test_equal_printed_values_keep_their_order_whichever_way_they_run():
    found = certified.eigh([[3, 0, 0], [0, "1.04", 0], [0, 0, "0.96"]], 20)
    for values, order in ((["3.0", "1.0", "1.0"], [0, 1, 2]), (["1.0", "1.0", "3.0"], [2, 1, 0])):
        assert certified.compare(found, {"values": values, "vectors": np.eye(3)[:, order]}).verdict is PASS


@pytest.mark.parametrize(
    ("values", "signs", "verdict"),
    [
        ([2, 1], [1, -1], FAIL),
        ([2, 0], [-1, 1], FAIL),
        ([2, 1e-9], [1, -1], PASS),
        ([2, 1], [1], PASS),
    ],
)
def test_a_lone_change_of_sign_fails_where_it_changes_the_matrix(values, signs, verdict):
    columns = np.eye(2)[:, : len(signs)]
    theirs = {"s": values[: len(signs)], "u": columns * signs, "v": columns}
    assert certified.compare(certified.svd(np.diag(values), 30), theirs, TOLERANCE).verdict is verdict


def test_a_comparison_refuses_what_it_cannot_judge():
    found = certified.eigh([[1]])
    with pytest.raises(InputError, match="tolerance must be"):
        certified.compare(found, [1], 1)
    with pytest.raises(InputError, match="belongs to another method"):
        certified.compare(found, {"values": [1], "u": [[1]]})
