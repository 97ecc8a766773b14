"""scikit-learn's own iterations, quartimax, and what follows from a convention's one entry."""

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from sklearn.cross_decomposition import CCA
from sklearn.decomposition import PCA, FactorAnalysis
from sklearn.preprocessing import scale

from tests.tables import analyses
from tests.tables.printers import counted, grid
from tests.tables.support import DATA, found, outcome
from verify import check_table
from verify.tables.analyses.conventions import EXTRACTIONS, ROTATIONS
from verify.tables.statements import Stated, stated_by_user, stated_in


def session(**arrays):
    return "".join(f">>> fit.{name}\n{array!r}\n" for name, array in arrays.items())


def check_with_slip(method, arrays, **options):
    """The convention of the arrays as they are, after seeing that a slip in the first is named."""
    result = check_table(method, session(**arrays), **options)
    assert (result.verdict, found(result, "cells_checked")) == ("pass", sum(array.size for array in arrays.values()))
    next(iter(arrays.values()))[1, 1] = 0.12345678
    assert outcome(check_table(method, session(**arrays), **options)) == ("fail", ["0.12345678"])
    return found(result, "convention")


@pytest.mark.parametrize(("rotation", "prepare"), [(None, np.asarray), ("varimax", scale), ("quartimax", np.asarray)])
def test_scikit_learn_s_factor_analysis(rotation, prepare):
    fit = FactorAnalysis(2, rotation=rotation).fit(prepare(DATA))
    scores = fit.transform(prepare(DATA))[:4]
    arrays = {"components_": fit.components_, "noise_variance_": fit.noise_variance_, "transform": scores}
    convention = check_with_slip("factor", arrays, data=DATA, program="sklearn-fa" if rotation else None)
    assert "scikit-learn's rule (tol = 0.01)" in convention
    assert (rotation or "") in convention


def test_scikit_learn_s_cca():
    x, y = DATA.iloc[:, :3], DATA.iloc[:, 3:]
    fit = CCA(3).fit(x, y)
    arrays = {"x_rotations_": fit.x_rotations_, "y_rotations_": fit.y_rotations_, "transform": fit.transform(x)[:4]}
    assert check_with_slip("cca", arrays, data=DATA, x=x.columns, y=y.columns).startswith("scikit-learn's CCA")


def test_scikit_learn_s_pca_with_its_model_and_means():
    fit = PCA(2).fit(scale(DATA))
    arrays = {"components_": fit.components_, "get_covariance": fit.get_covariance(), "mean_": fit.mean_}
    assert "StandardScaler" in check_with_slip("pca", arrays, data=DATA)


@pytest.mark.parametrize("kaiser", [True, False])
def test_quartimax(kaiser):
    start = analyses.loadings(DATA.corr(), 2)

    def turned(angle):
        return start @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]

    lengths = np.linalg.norm(start, axis=1, keepdims=True) if kaiser else 1
    best = minimize_scalar(lambda angle: -((turned(angle) / lengths) ** 4).sum(), (0, 0.1))
    text = grid(turned(best.x), DATA.columns, counted("F", 2), 5)
    result = check_table("factor", text + "\nRotation Method: Quartimax\n", data=DATA)
    assert result.ok
    assert f"quartimax {'with' if kaiser else 'without'} Kaiser" in found(result, "convention")
    assert check_table("factor", text, data=DATA, rotation="varimax").verdict != "pass"


def test_every_entry_can_be_stated_and_a_paste_can_name_every_rotation():
    for entry in (*EXTRACTIONS, *ROTATIONS):
        choices = {aspect: values.split()[0] for aspect, values in entry.traits.items()}
        assert stated_by_user(Stated(), None, choices).allows(entry.traits)
    for entry in ROTATIONS:
        stated = stated_in([f"Rotation: {entry.traits['rotation']}"], "")
        assert (stated.rotations, stated.may_be_oblique) == ({entry.traits["rotation"]}, entry.oblique)
