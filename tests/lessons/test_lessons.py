import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import verify
from verify import InputError, Theorem, report
from verify.document import Plot, Series


def test_a_lesson_has_every_part_with_exact_values(cli):
    done = cli("explain", "gap")
    assert done.returncode == 0
    for part in ("The statement", "A worked example", "Step 8.", "sine = sqrt(10)/10", "Weyl's inequality", "At a tie",
                 "What goes wrong", "Exercises", "Proved for every size"):  # fmt: skip
        assert part in done.stdout


@pytest.mark.parametrize("values", ["X = [[1, 2], [3, 4], [5, 7]]", {"X": np.array([[1, 2], [3, 4], [5, 7]])}])
def test_the_lesson_is_replayed_on_the_students_matrix(values):
    text = str(verify.explain("pca", values, figures=False))
    assert "sqrt(2690) + 52" in text
    assert "lost = 69" in text


def test_the_students_matrix_may_be_a_file(tmp_path):
    (tmp_path / "my data.csv").write_text("a;b\n1;2\n3;4\n5;7\n")
    assert "sqrt(2690) + 52" in str(verify.explain("pca", f"X = {tmp_path / 'my data.csv'}", figures=False))


def test_later_variables_are_chosen_to_fit_the_students():
    assert "delta = 1" in str(verify.explain("gap", "S = [[3, 0, 0], [0, 2, 0], [0, 0, 1]]", figures=False))


@pytest.mark.parametrize(
    ("name", "values", "cause"),
    [
        ("gap", "E = [[40, 0], [0, 0]]", "hypothesis 'small'"),
        ("gap", "S = [[1, 2], [3, 4]]", r"S is symmetric\(p\)"),
        ("pca", "V = [1, 1]", r"V is orthonormal\(p, r\)"),
        ("gap", "S = [[1, 2, 3], [4, 5, 6]]", "must be 2 x 2"),
        ("pca", "Z = 1", "no variable Z"),
        ("factor", "H = eye(2)", "verify explain factor.rotation"),
        ("factor.signs", "F = [[1, 2], [3, 4], [5, 7]]", "misses the hypothesis 'normalised'"),
        ("pca", "X = eye(2); r = 3", "r <= p is false"),
        ("gap", "S = eye(2)", "no r, E was found that meets the hypothesis 'small'"),
        ("pca", np.eye(2), "say which variable"),
        ("pca", "X = ones(2000, 2000)", "at most 30"),
        ("pca", "[[1, 2]]", "NAME = VALUE"),
    ],
)
def test_a_student_is_told_what_their_input_misses(name, values, cause):
    with pytest.raises(InputError, match=cause):
        verify.explain(name, values, figures=False)


def test_a_missed_hypothesis_is_told_before_the_random_tests_run(tmp_path):
    theorem = Theorem("mine", "let x: real; assume x >= 1")
    grows = theorem.claim("grows", "x * x >= x")

    @theorem.property
    @given(st.integers(1, 9))
    def digits(x):
        (tmp_path / "ran").touch()
        theorem.floats(x=x).check(grows)

    with pytest.raises(InputError, match="misses the hypothesis"):
        verify.explain(theorem, "x = 1/2")
    assert not (tmp_path / "ran").exists()
    assert verify.explain(theorem, "x = 2").verdict == "pass"
    assert (tmp_path / "ran").exists()


def test_a_broken_proof_is_not_taught_as_a_proof():
    theorem = Theorem("mine", "let x: real")
    theorem.claim("square", "x * x >= 0").proof(verify.Step("x >= 0", "Surely."), verify.Step("x * x >= 0"))
    lesson = verify.explain(theorem)
    assert lesson.verdict == "fail"
    assert "Proved" not in str(lesson)


@pytest.mark.parametrize("values", [(), "A = [[0, 1], [0, 0]]; B = [[0, 0], [1, 0]]"])
def test_a_false_claim_is_not_taught(values):
    theorem = Theorem("mine", "let A, B: matrix(n, n)")
    commute = theorem.claim("commute", "A @ B == B @ A")

    @theorem.example
    def diagonal():
        theorem.exact(A=np.eye(2), B=np.diag([1, 2])).check(commute)

    lesson = verify.explain(theorem, values)
    assert (lesson.verdict, lesson["mine.commute"].verdict) == ("fail", "refuted")
    assert "✗ refuted" in str(lesson)


def test_every_claim_of_a_teachers_own_theorem_is_checked():
    theorem = Theorem("mine", "let x: real")
    for name, text in zip("abcd", ["x == x", "x <= x", "x >= x", "x * x < 0"], strict=True):
        theorem.claim(name, text)

    @theorem.example
    def one():
        theorem.exact(x=1).check("x == 1")

    lesson = verify.explain(theorem, figures=False)
    assert (lesson.verdict, "✗ mine.d refuted" in str(lesson)) == ("fail", True)


def test_users_text_stays_text():
    hostile = "<script>alert(1)</script> [bold red]$x^2$[/] \x1b[2J"
    theorem = Theorem(hostile, "let x: real")
    theorem.claim("c", "x * x >= 0", hostile)

    @theorem.figure
    def picture():
        return Plot(hostile, "$\\undefined{$", "<b>", [Series("line", [0, 1], [0, 1], "$a$ <i>")])

    lesson = verify.explain(theorem)
    assert "<script>" not in lesson._repr_html_() + report.as_html_page(lesson.title, lesson.blocks)
    assert "[bold red]$x^2$[/] \\x1b[2J" in str(lesson)
    assert "\x1b" not in str(lesson) + report.as_junit(lesson)


def test_a_missing_extra_names_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(InputError, match=r'pip install "\.\[plot\]"'):
        verify.explain("cca", figures=True)


def test_a_lesson_on_one_claim_without_steps_has_its_verdict():
    assert verify.explain("gap.no-gap", figures=False).verdict == "pass"


def test_variables_are_drawn_to_go_with_an_irrational_example():
    assert "sqrt(2)" in str(verify.explain("factor.rotation", "F = sqrt(2) * eye(3)", figures=False))
