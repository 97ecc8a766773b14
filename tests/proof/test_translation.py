"""A model for the kernel: with numbers for its letters, each polynomial has its tree's value and each axiom is true."""

import re
from functools import reduce

import numpy as np
import pytest

from tests.language.test_evaluation import INPUTS, SCOPE, TRUTHS, VALUES
from verify.arithmetic.certified import Certified
from verify.language.evaluation import Evaluation, Undefined
from verify.language.parser import extend, parse_expression
from verify.proof.formulas import Junction
from verify.proof.translation import Translation

SIZES = {"m": 3, "n": 2}
OBTAINING = extend(
    SCOPE, "obtain U, D, V from svd(X); obtain P, W, L from spectral(S, 1); obtain K from left_inverse(X)"
)
MORE = [
    "U @ D @ V.T",
    "P.T @ S @ P + trace(W.T @ L @ W)",
    "K @ X",
    "diag(v) @ diag(S @ v) @ A",
    "inv(A) @ diag(v) + diag(S @ v)",
    "X[1:2, :] @ v + X[:1, :] @ v + sum(X[m - 2 :, 1:])",
    "sum(eigvals(S)[:1]) - svdvals(X)[1]",
    "block([[v, A]]) @ block([[x], [v]])",
    "ones(m - n, m) @ ones(m, 1) * trace(eye(m - n)) * min(m, n)",
    "inv(x) + inv(2) + x**-2",
    "A**33 * 1e-20",
]
#: These are undefined, and even so every axiom must hold.
UNDEFINED = ["sum(v[m:]) + sum(X[m:n, :])", "trace(eye(n - m))", "sum(ones(n - m, 1))", "1 / (x - 0.5)", "sqrt(-x)",
             "trace(sqrtm(A))", "sum(eigvals(A))", "trace(eigproj(eye(n), 1))", "trace(inv(v @ v.T))"]  # fmt: skip


class Model:
    def __init__(self):
        self.translation, self.evaluation = Translation(), Evaluation(Certified(128), INPUTS)

    def letter(self, letter):
        shape = [max(size.value(SIZES), 0) for size in (letter.rows, letter.columns)]
        if letter.mark == "'":
            return self.letter(letter.T).T
        if letter.name.startswith("#"):
            return np.array([[eval(letter.name[1:], {"dim": lambda size: max(size, 0)}, SIZES)]])
        if letter.name.startswith("1["):
            return np.ones(shape)
        if part := re.fullmatch(r"I\[.*, (.*):.*\]", letter.name):
            return np.eye(*shape, -eval(part[1], {}, SIZES))
        if letter.name in INPUTS:
            return INPUTS[letter.name].astype(float)
        (applied,) = [each for each in self.translation.applications if each.letter == letter]
        if applied.function == "inv":
            return np.linalg.pinv(self.poly(applied.arguments[0]), rtol=1e-9)
        value = self.translation.applications[applied]
        node = next(node for node, poly in self.translation._polys.items() if poly == value)
        try:
            return self.evaluation.value(node).astype(float)
        except Undefined:
            return np.full(shape, 7.0)

    def poly(self, poly):
        total = np.zeros([max(size.value(SIZES), 0) for size in poly.shape])
        for (scalars, word), coefficient in poly.terms.items():
            weight = np.prod([np.trace(reduce(np.matmul, map(self.letter, each))) for each in scalars])
            product = reduce(np.matmul, map(self.letter, word), np.eye(len(total)))
            assert product.shape == total.shape
            total += float(coefficient) * weight * product
        return total

    def formula(self, formula):
        if isinstance(formula, Junction):
            return (all if formula.needs_all else any)(map(self.formula, formula.parts))
        if formula.relation in ("nonzero", "not psd", "not pd"):
            return not self.formula(formula.negation)
        M = self.poly(formula.poly)
        if formula.relation == "zero":
            return np.allclose(M, 0, atol=1e-9)
        return np.allclose(M, M.T) and all(np.linalg.eigvalsh(M) > (1e-9 if formula.relation == "pd" else -1e-9))


@pytest.mark.parametrize("text", [*VALUES, *MORE, *UNDEFINED])
def test_a_polynomial_has_the_value_of_its_tree_and_its_axioms_hold(text):
    model, node = Model(), parse_expression(text, OBTAINING)
    poly = model.translation.poly(node)
    assert poly.shape == node.shape
    if text not in UNDEFINED:
        np.testing.assert_allclose(model.poly(poly), model.evaluation.value(node).astype(float), atol=1e-9)
    assert all(map(model.formula, model.translation.axioms))


@pytest.mark.parametrize(
    "text",
    [*TRUTHS, *(f"x {sign} {value}" for sign in ("<", "<=", ">", ">=", "==", "!=") for value in (0, 0.5, 1)),
     *(f"{word}(x > {a}, x > {b})" for word in ("iff", "implies") for a in (0, 1) for b in (0, 1)),
     "is_invertible(A)", "is_invertible(x)", "is_pd(S)"],
)  # fmt: skip
def test_a_formula_has_the_truth_of_its_tree(text):
    model, node = Model(), parse_expression(text, SCOPE)
    formula = model.translation.formula(node)
    assert model.formula(formula) == model.evaluation.value(node) != model.formula(formula.negation)


@pytest.mark.parametrize("shape", ["m - n, 1", "1, m - n"])
def test_zero_matrices_of_different_shapes_are_different_arguments(shape):
    # An empty product is 1.
    assert Translation().poly(parse_expression(f"prod(zeros({shape})) - prod(0)", SCOPE)).terms
