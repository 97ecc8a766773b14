"""Every adapter runs against its real library. Faults are named only where the cause is in the library's design."""

import numpy as np
import pytest

from tests.conformance.harness import failures, trials
from verify import check_implementation
from verify.conformance.adapters import adapter_for, adapters
from verify.conformance.inputs.cases import ORDINARY
from verify.conformance.model import Case
from verify.conformance.suites import suite_for
from verify.conformance.verdicts.trials import worst_ratio

#: (method, adapter): a check, and a family on which it fails. All other adapters pass.
FAULTS = {
    ("eigh", "numpy.eig"): ("orthonormality", "tied spectrum"),
    ("angles", "scipy.subspace_angles"): ("angles", "both extremes"),
    ("pca", "sklearn.PCA"): ("variances", "offset"),
    ("pca", "sklearn.PCA-covariance_eigh"): ("variances", "offset"),
    ("pca", "sklearn.PCA-whiten"): ("whitened", "graded spectrum"),
    ("pca", "sklearn.PCA-full-whiten"): ("whitened", "scaled"),
    ("pca", "statsmodels.PCA-nipals"): ("variances", "small gaps"),
    ("cca", "sklearn.CCA"): ("correlations", "blocks"),
    ("cca", "statsmodels.CanCorr"): ("runs", "scaled"),
    ("cca", "r.cancor"): ("rank", "weak directions"),
    ("lda", "sklearn.LinearDiscriminantAnalysis-lsqr"): ("rank", "weak directions"),
    ("varimax", "statsmodels.varimax"): ("optimality", "stationary start"),
    ("varimax", "r.varimax"): ("optimality", "equal clusters"),
    ("varimax", "factor_analyzer.varimax"): ("optimality", "equal clusters"),
    ("oblique", "factor_analyzer.oblimin"): ("runs", "scaled"),
    ("oblique", "statsmodels.quartimin"): ("runs", "scaled"),
    ("oblique", "statsmodels.promax"): ("phi", "ordinary"),
    ("oblique", "statsmodels.target_rotation"): ("common_part", "nearly parallel columns"),
}


@pytest.mark.parametrize("adapter", adapters(), ids=lambda adapter: f"{adapter.method}-{adapter.name}")
def test_adapter(adapter):
    if not adapter.version():
        pytest.skip(f"{adapter.library} is not installed")
    fault = FAULTS.get((adapter.method, adapter.name))
    if adapter.library == "R":
        results = check_implementation(adapter.method, adapter.name).results
        found = {item.id: item.extra["failed_families"] for item in results if item.verdict != "pass"}
    else:
        only = fault and (ORDINARY, fault[1])
        found = failures(adapter.method, adapter.load(), only=only, tolerance=adapter.tolerance)
    assert fault[1] in found[fault[0]] if fault else found == {}


def test_integers_overflow_in_scikit_learn():
    function = adapter_for("ledoit_wolf", "sklearn.ledoit_wolf-assume_centered").load()
    found = failures("ledoit_wolf", function, only=("int16", "int64"), dtypes=("int16", "int64"))
    assert "int16" in found["covariance"]
    assert "int64" in found["shrinkage"]


def test_a_long_float32_mean_drifts_in_scikit_learn():
    from verify.conformance.inputs.designs import Draw
    from verify.conformance.suites import pca

    (inputs,) = pca.long_sums(Draw(np.random.default_rng(0), eps=2.0**-23))
    X = inputs["X"].astype(np.float32)
    known = suite_for("pca").known(Case("", {"X": X, "r": 2}), False, {"divisor": "T - 1"})
    answer = adapter_for("pca", "sklearn.PCA-full").load()(X, 2)
    assert worst_ratio(pca.mean(answer, known), 0)[0] > 150


def test_statsmodels_scales_a_constant_column_up():
    function = adapter_for("factor_count", "statsmodels.PCA").load()
    assert failures("factor_count", function, only=(ORDINARY, "constant column"), strict=True)["ic1"] == {
        "constant column"
    }


def test_an_estimator_class_is_read_by_its_attributes():
    class Estimator:
        def __init__(self, n_components):
            self.count = n_components

        def fit(self, X):
            _, s, vt = np.linalg.svd(X, full_matrices=False)
            self.singular_values_, self.components_ = s[: self.count], vt[: self.count]

    found = trials("svd", lambda X, r: suite_for("svd").estimator(Estimator, X, r))
    assert all("right_vectors" in trial.readings and not trial.failures for trial in found)
