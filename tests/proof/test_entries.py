"""Proof at fixed sizes, with every entry an unknown."""

from dataclasses import replace

import pytest

from verify.language.parser import parse_claim
from verify.proof.entries import holds_for_generic_entries

SETTING = "let A: matrix(3, 3); let S, T: symmetric(3); let K: skew(3)"


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("is_symmetric(S)", True),
        ("is_symmetric(A)", False),
        ("is_symmetric(S @ T)", False),
        ("is_diagonal(S)", False),
        ("trace(S) == 0", False),
        ("K.T == -K and det(K) == 0", True),
        ("K.T == K", False),
        ("K[0, 1] == K[0, 2]", False),
        ("K.T == -K and det(S) == 0", False),
        ("trace(K) == 0 == trace(K @ S)", True),
        ("trace(K) == 0 == trace(S)", False),
        ("inv(A) @ A == eye(3)", True),
        ("inv(K) @ K == eye(3)", False),
        # True of generic entries, and false of some.
        ("det(A) != 0", False),
        ("not det(A) == 0", False),
        ("A == A and det(A) != 0", False),
        ("implies(det(A) == 0, A == S)", False),
        ("rank(A) == 3", False),
        ("pinv(A) @ A == eye(3)", False),
    ],
)
def test_only_identities_hold(text, holds):
    assert holds_for_generic_entries(parse_claim(f"{SETTING}; show {text}"), {}) is holds


@pytest.mark.parametrize(
    ("text", "holds"), [("is_diagonal(D @ E)", True), ("D[0, 0] == D[1, 1]", False), ("D == E", False)]
)
def test_diagonal_matrices_keep_distinct_unknowns(text, holds):
    assert holds_for_generic_entries(parse_claim(f"let D, E: diagonal(n); show {text}"), {"n": 2}) is holds


def test_what_a_theorem_owes_is_not_taken_for_granted():
    claim = parse_claim("let x: real; show x / x == 1")
    assert holds_for_generic_entries(claim, {})
    assert not holds_for_generic_entries(replace(claim, owes_definedness=True), {})
