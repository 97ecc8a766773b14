"""The logic between a value and a verdict: what is certain, what is a guess, and what counts."""

from dataclasses import replace

import pytest
from sympy import Symbol, sqrt

from verify import Verdict
from verify.arithmetic.inputs import exact_matrix
from verify.claims.binding import bound, exact_inputs
from verify.claims.cases import Case, Status
from verify.claims.tally import Tally
from verify.claims.values import explanation
from verify.language.parser import parse_claim

#: Balls cannot show that this is zero.
NOUGHT = "(sqrt(x)**2 - x)"
HOLDS, FAILS, OUTSIDE, ASYMMETRIC = Status.HOLDS, Status.FAILS, Status.OUTSIDE, Status.NOT_SYMMETRIC


def at_two(text, owes=False):
    claim = parse_claim(f"let x: real; let A = [[x, 1], [0, x]]; {text.replace('O', NOUGHT)}")
    claim = replace(claim, owes_definedness=owes)
    return claim, Case({"x": exact_matrix(2)}, claim)


@pytest.mark.parametrize(
    ("text", "status", "certain"),
    [
        ("show x > 1", HOLDS, True),
        ("show sqrt(x) > 2", FAILS, True),
        ("show O == 0", HOLDS, False),
        ("show O > 0", FAILS, False),
        ("show O == 0; show x > 1", HOLDS, False),
        ("show O == 0; show x > 3", FAILS, True),
        ("show not (O == 0 and x > 3)", HOLDS, True),
        ("show not (O == 0 and x > 1)", FAILS, False),
        ("show O != 0 or x > 1", HOLDS, True),
        ("show O != 0 or x > 3", FAILS, False),
        ("show O == 0 or x > 3", HOLDS, False),
        ("show O <= 0 < -1", FAILS, True),
        ("show O < 0 < 1", FAILS, False),
        ("show sqrt(O) == 0; show x > 3", FAILS, False),
        ("show [O, 1] == [0, 2]", FAILS, True),
        ("show rank([[O]]) == 1", FAILS, False),
        ("show is_psd([[1, O], [0, -1]])", FAILS, True),
        ("show is_psd([[1, O], [0, 1]])", HOLDS, False),
        ("show is_psd(A)", FAILS, True),
        ("show is_pd(A)", FAILS, True),
        ("show is_symmetric(sqrt(x) * (A @ A.T))", HOLDS, True),
        ("show is_symmetric(sqrt(O) * (A @ A.T))", HOLDS, False),
        ("show is_symmetric(A @ A.T / (x - 2))", OUTSIDE, True),
        ("show implies(x > 3, 1 / (x - 2) > 0)", HOLDS, True),
        ("show is_diagonal([[1, O], [0, 1]])", HOLDS, False),
        ("obtain Q, D from spectral(diag(1, sqrt(O))); show D[0, 0] > 0; show Q[0, 0] > 2", FAILS, False),
        ("obtain Q, D from spectral(diag(2, sqrt(x)**2)); show Q[0, 0] > 2", FAILS, False),
        ("show sqrt(O) == 0; show x > 1; show x > 3", FAILS, False),
        ("assume O == 0; show x > 1; show x > 3", FAILS, False),
        ("obtain Q, D from spectral([[x, 0], [0, 1]]); show Q[0, 0] == 0", FAILS, True),
        ("obtain Q, D from spectral([[O, 0], [0, 0]]); show D[0, 1] == 0; show Q[0, 0] > 2", FAILS, False),
        ("assume O == 0; show x > 3", FAILS, False),
        ("assume O == 0; show x > 1", HOLDS, False),
        ("assume O > 0; show x > 1", OUTSIDE, False),
        ("assume x > 3; show x > 3", OUTSIDE, True),
        ("assume 1 / (x - 2) > 0; show x > 3", OUTSIDE, True),
        ("show 1 / (x - 2) > 0", OUTSIDE, True),
        ("show 1 / O > 0", OUTSIDE, False),
        ("show O == 0; show 1 / (x - 2) > 0", OUTSIDE, False),
        ("show O != 0 or 1 / (x - 2) > 0", OUTSIDE, False),
        ("show sum(eigvals(A)) > 0", ASYMMETRIC, True),
        ("assume sum(eigvals(A)) > 0; show x > 1", ASYMMETRIC, True),
        ("assume sum(eigvals(A)) > 0; assume O == 0; show x > 1", ASYMMETRIC, False),
        ("assume sum(eigvals(A)) > 0; assume x > 3; show x > 1", OUTSIDE, True),
    ],
)
def test_balls_say_when_they_guess_and_sympy_then_agrees_for_certain(text, status, certain):
    claim, case = at_two(text)
    screened, settled = case.screen(claim), case.settle(claim)
    assert (screened.status, screened.certain, screened.refutes) == (status, certain, status is FAILS and certain)
    assert (settled.status, settled.certain) == (status, True)
    assert settled.evaluation is not None
    assert status is HOLDS or explanation(settled)[0]


def test_in_a_theorem_what_is_undefined_fails():
    claim, case = at_two("show 1 / (x - 2) > 0", owes=True)
    assert case.screen(claim).refutes
    assert str(case.screen(claim).undefined) == "x - 2 != 0"


def test_a_guessed_tie_makes_all_that_was_obtained_uncertain():
    claim, case = at_two("obtain Q, D from spectral(diag(2, sqrt(x)**2)); show D[0, 0] > 1; show Q[0, 0] > 2", True)
    assert (case.screen(claim).status, case.screen(claim).certain) == (FAILS, False)


def test_a_wrong_guess_is_overturned():
    claim, case = at_two("show x + exp(-2000) == x")
    assert (case.screen(claim).status, case.screen(claim).certain) == (HOLDS, False)
    assert case.screen(claim, wary=True).refutes
    assert case.settle(claim).refutes


def case_of(text, **values):
    claim = parse_claim(text)
    return claim, Case(bound(claim, exact_inputs(values)), claim)


@pytest.mark.parametrize(
    ("text", "values", "status"),
    [
        ("let S: symmetric(n); show S[0, 0] > 1", {"S": [[0, 1], [0, 0]]}, OUTSIDE),
        ("let S: symmetric(n); show S[0, 0] > 1", {"S": [[0, 1], [1, 0]]}, FAILS),
        ("let S: matrix(m, n); show S[0, 0] > 1", {"S": [[0, 1], [0, 0]]}, FAILS),
        ("let v: vector(n); let k: size; assume k < n; show v[k] > n / 2", {"v": [0, 1, 2], "k": 2}, HOLDS),
        ("let v: vector(n); let k: size; assume k < n; show v[k] > n / 2", {"v": [0, 1, 2], "k": 3}, OUTSIDE),
        ("obtain Q, D from spectral(eye(1)); show Q > 0", {"Q": -1}, FAILS),
        ("obtain Q, D from spectral(eye(1)); show Q > 0", {"Q": -2}, OUTSIDE),
        ("let x: real; show x * x >= 0", {"x": Symbol("a")}, HOLDS),
        ("let x: real; show x >= 0", {"x": Symbol("a")}, Status.UNSURE),
        ("let x: real; show 1 / x != 0", {"x": Symbol("a")}, Status.UNSURE),
        ("let x: real; show x * x < 2", {"x": sqrt(2)}, FAILS),
    ],
)
def test_given_values_are_held_to_their_kinds_and_parameters_cover_every_value(text, values, status):
    claim, case = case_of(text, **values)
    ruling = case.settle(claim)
    assert ruling.status is status
    assert status in (HOLDS, Status.UNSURE) or explanation(ruling)[0].endswith("is false")


def test_the_choice_of_a_basis_reaches_the_claim():
    claim = parse_claim("obtain Q, D from spectral(eye(1)); show Q > 0")
    assert [Case({"choice of Q": exact_matrix(sign)}).settle(claim).status for sign in (1, -1)] == [HOLDS, FAILS]


def test_balls_that_are_too_wide_are_refined_and_then_left_to_sympy():
    claim, case = at_two("show sin(exp(400)) < 2 and sin(exp(400)) != 0.5")
    assert case.screen(claim).status is HOLDS
    claim, case = at_two("show sin(exp(2000)) != 0.5")
    assert (case.screen(claim).status, case.settle(claim).status) == (Status.UNSURE, HOLDS)


def test_sympy_out_of_time_is_unsure():
    claim, case = at_two("show det(expm(ones(9, 9) + diag(1, 2, 3, 4, 5, 6, 7, 8, 9))) == exp(54)")
    assert case.exactly(claim, seconds=0.01).status is Status.UNSURE


def test_tallies_add_up_without_counting_an_input_twice():
    def tally_of(*vectors):
        tally = Tally()
        for v in vectors:
            claim, case = case_of("let v: vector(n); show sum(v) <= 8", v=v)
            tally.add(claim, case.balls(), exactly=True)
        return tally

    total = Tally()
    for part in (tally_of([1, 1], [1, 2, 3]), tally_of([1, 1], [1])), (tally_of([1, 1, 1, 1]),):
        for each in part:
            total.merge(each)
    assert total.describe() == "held on 4 distinct inputs with n = 1 to 4; closest relative margin 0.25"
    assert tally_of([1], [2]).exact == 2


def test_without_variables_the_choices_of_a_basis_are_the_inputs():
    claim, tally = parse_claim("obtain Q, D from spectral(eye(1)); show Q * Q == 1"), Tally()
    assert [tally.add(claim, Case({"choice of Q": exact_matrix(c)}).balls()) for c in (1, 1, -1)] == [True, False, True]


def test_sides_that_cannot_be_told_apart_leave_no_margin():
    (claim, case), tally = at_two("show O + 1 <= 1"), Tally()
    tally.add(claim, case.screen(claim).evaluation)
    assert tally.margin == 0


def test_only_distinct_nontrivial_inputs_count():
    claim, tally = parse_claim("let v: vector(n); show implies(v[0] >= 0, sum(v) <= 4)"), Tally()
    vectors = ([1], [1], [0], [-1], [0, 3], [1, 0, 1])
    counted = [tally.add(claim, Case({"n": len(v), "v": exact_matrix(v)}).balls()) for v in vectors]
    assert counted == [True, False, False, False, True, True]
    assert tally.describe() == "held on 3 distinct inputs with n = 1 to 3"


def test_the_margin_is_the_least_relative_room():
    claim, tally = parse_claim("let x: real; show x <= 4"), Tally()
    for x in (1, 3, 2):
        tally.add(claim, Case({"x": exact_matrix(x)}).balls())
    assert tally.margin == 0.25


def test_the_worst_verdict_stands_for_all():
    order = ["error", "fail", "refuted", "undecided", "unrefuted", "proved", "pass"]
    assert [Verdict.overall(map(Verdict, order[place:][::-1])) for place in range(8)] == [*order, "undecided"]
    assert [Verdict(name).exit_status for name in order] == [2, 1, 1, 3, 0, 0, 0]
