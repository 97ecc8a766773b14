"""No sound implementation fails, and each check catches a broken one."""

import numpy as np
import pytest

from tests.conformance import sound
from tests.conformance.faulty import FAULTS, broken
from tests.conformance.harness import failures, trials
from verify.conformance.inputs.designs import Draw
from verify.conformance.model import Case
from verify.conformance.suites import METHODS, suite_for

SOUND = [pytest.param(m, f, id=f"{m}-{i}") for m, functions in sound.SOUND.items() for i, f in enumerate(functions)]


@pytest.mark.parametrize(("method", "function"), SOUND)
def test_a_sound_implementation_passes(method, function):
    found = trials(method, function)
    assert [(trial.case.family, trial.failures) for trial in found if trial.failures] == []
    assert sum(len(trial.readings) > 4 for trial in found) > 80  # Numbers were judged, beside the general checks.


@pytest.mark.parametrize(("method", "name", "check", "right", "wrong"), FAULTS, ids=[f"{f[0]}: {f[1]}" for f in FAULTS])
def test_a_fault_is_caught_by_its_check(method, name, check, right, wrong):
    assert check in failures(method, broken(method, right, wrong))


@pytest.mark.parametrize("method", METHODS)
def test_every_check_is_paired_with_a_fault(method):
    assert {check.__name__ for check in suite_for(method).checks} <= {f[2] for f in FAULTS if f[0] == method}


@pytest.mark.parametrize(("method", "by_svd", "by_covariance"), [("pca", 0, 1), ("cca", 0, 1), ("lda", 2, 0)])
def test_strict_tells_an_svd_from_a_covariance(method, by_svd, by_covariance):
    assert not failures(method, sound.SOUND[method][by_svd], strict=True)
    assert failures(method, sound.SOUND[method][by_covariance], strict=True)


def test_a_declared_tolerance_excuses_that_much_and_no_more():
    noisy = broken("eigh", '"values": values', '"values": values * (1 + 1e-7)')
    assert [bool(failures("eigh", noisy, tolerance=declared)) for declared in (0.0, 1e-8, 1e-6)] == [True, True, False]


def test_only_an_exception_is_excused_on_a_degenerate_input():
    refusing = broken("pca", "T = len(X)", "T = len(X); assert np.ptp(X, axis=0).all()")
    assert not failures("pca", refusing)
    wrong = broken("pca", "(T - 1)", "(T - 1) + (not np.ptp(X, axis=0).all())")
    assert "constant column" in failures("pca", wrong)["variances"]


@pytest.mark.parametrize(("error", "excused"), [(MemoryError, True), (IndexError, False)])
def test_only_size_is_excused_on_a_very_tall_input(error, excused):
    def function(X, r):
        if len(X) > 10**5:
            raise error
        return sound.svd_(X, r)

    assert failures("svd", function, only=("very tall",)) == ({} if excused else {"runs": {"very tall"}})


@pytest.mark.parametrize("method", ["varimax", "ledoit_wolf"])
def test_overflow_of_fourth_powers_is_noted_and_fails_only_when_strict(method):
    naive = broken(method, *{"varimax": ("np.where(h > 0, h, 1)", "1"), "ledoit_wolf": ("T, p", "T, p")}[method])
    only = ("ordinary", "extreme scales")
    found = trials(method, naive, only=only)
    assert not any(trial.failures for trial in found)
    assert "counts only with --strict" in found[-1].notes[0][0]
    assert set().union(*failures(method, naive, only=only, strict=True).values()) == {"extreme scales"}


def test_order_matters_to_a_faulty_eigensolver():
    ordinary = {trial.case.first.tobytes() for trial in trials("eigh", sound.eigh_) if trial.case.family == "ordinary"}
    found = failures("eigh", lambda A: sound.eigh_(A * (1 + (A.tobytes() not in ordinary))))
    assert found["invariance"] == {"reordered"}


def _expected(method, key, **inputs):
    suite = suite_for(method)
    return suite.known(Case("", inputs), False, suite.candidate_conventions[0]).expected[key][0]


def test_the_truth_agrees_with_exact_designs():
    draw = Draw(np.random.default_rng(0))
    X = draw.designed(64, [8, 4, 2, 1]) + 1e9
    assert _expected("pca", "variances", X=X, r=4) * 63 / 64 == pytest.approx([64, 16, 4, 1], rel=1e-15)
    a, b, c = draw.contrasts(8, 3).T
    X, Y = np.c_[a, a + 2.0**-34 * b], np.c_[12 * b + 5 * c]
    assert _expected("cca", "correlations", X=X, Y=Y) == pytest.approx([12 / 13], rel=1e-15)
    B = np.array([[1, 0], [0, 0], [1e-9, 0], [0, 1]])
    assert _expected("angles", "angles", A=np.eye(4, 2), B=B) == pytest.approx([1e-9, np.pi / 2], rel=1e-15, abs=0)
    X = np.array([[(3 * i + 1) % 7 - 3.0, i % 5] for i in range(20)])
    assert _expected("ledoit_wolf", "shrinkage", X=X) == pytest.approx(sound.ledoit_wolf(X)["shrinkage"], rel=1e-13)
