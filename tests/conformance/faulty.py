"""Faulty implementations: the first sound one of a method with one slip, and the check that must catch it."""

# ruff: noqa: E501

import inspect

from tests.conformance import sound

SVD = "_, s, vt = svd(Z, full_matrices=False)"
GRAM = "w, v = eigh({}); s, vt = np.sqrt(w[::-1][: min(X.shape)].clip(0)), v.T[::-1]"
EIG = "(lambda w, v: (np.sort(w.real), v.real[:, w.real.argsort()]))(*np.linalg.eig({}))"
PENCIL = "scipy.linalg.eigh(Sb, Sw)"

# (method, name, check, right text, wrong text)
FAULTS = [
    ("pca", "K1 late centring", "variances", SVD, GRAM.format("X.T @ X - T * np.outer(mean, mean)")),
    ("pca", "K1 late centring when tall", "variances", "V = vt[:r]", "V = vt[:r]; values = eigh(X.T @ X - T * np.outer(mean, mean))[0][::-1] / (T - 1) if T >= 1000 else values"),
    ("pca", "K3 absolute cut when square", "variances", "s**2 / (T - 1)", "s**2 / (T - 1) * ((s > 1e-18) | (T != X.shape[1]))"),
    ("pca", "column order assumed when wide", "mean", '"mean": mean', '"mean": X.ravel("K").reshape(X.shape).mean(0) if T < X.shape[1] and X.flags.f_contiguous else mean'),
    ("pca", "K3 absolute ridge", "variances", "s**2 / (T - 1)", "s**2 / (T - 1) + 1e-15"),
    ("pca", "K3 absolute floor", "ratios", "values.sum()", "max(values.sum(), 1e-20)"),
    ("pca", "K4 single precision", "components", "svd(Z,", "svd((Z / (abs(Z).max() or 1)).astype('f4'),"),
    ("pca", "K5 coordinate axes", "optimality", "V = vt[:r]", "V = np.eye(X.shape[1])[np.argsort(-Z.var(0))[:r]]"),
    ("pca", "K6 approximate when very tall", "variances", "s**2 / (T - 1)", "s**2 / (T - 1) * (1 + 1e-9 * (T > 5000))"),
    ("pca", "K6 approximate when very wide", "variances", "s**2 / (T - 1)", "s**2 / (T - 1) * (1 + 1e-9 * (X.shape[1] > 256))"),
    ("pca", "K7 ratios of the kept", "ratios", "values.sum()", "values[:r].sum()"),
    ("pca", "K7 scores not centred", "scores", "Z @ V.T", "X @ V.T"),
    ("pca", "K7 median", "mean", '"mean": mean', '"mean": np.median(X, 0)'),
    ("pca", "K8 small values cut", "variances", "s**2 / (T - 1)", "s**2 * (s > 1e-5 * s[0]) / (T - 1)"),
    ("pca", "K9 other divisor when wide", "variances", "(T - 1)", "(T - (T >= X.shape[1]))"),
    ("pca", "K10 signs fixed on one side", "scores", "Z @ V.T", "Z @ V.T * np.sign(V[:, 0] + 1e-99)"),
    ("pca", "null vectors zeroed", "orthonormality", "V = vt[:r]", "V = (vt * (s > 1e-14 * s[0])[:, None])[:r]"),
    ("pca", "whitened with T", "whitened", '"scores": Z @ V.T', '"whitened": Z @ V.T / s[:r] * np.sqrt(T)'),
    ("svd", "K2 cross-product", "values", '"s": s[:r]', '"s": np.sqrt(abs(eigh(X.T @ X)[0][::-1][:r]))'),
    ("svd", "K2 cross-product when tall", "values", '"s": s[:r]', '"s": (np.sqrt(abs(eigh(X.T @ X)[0][::-1])) if len(X) >= 1000 else s)[:r]'),
    ("svd", "nearly symmetric is symmetric", "pairs", "svd(X,", "svd((X + X.T) / 2 if len(X) == len(X.T) and norm(X - X.T) < 1e-8 * norm(X) else X,"),
    ("svd", "u by division", "orthonormality", "u[:, :r]", "X @ vt[:r].T / np.where(s[:r] > 0, s[:r], 1)"),
    ("svd", "sides found apart", "pairs", "u[:, :r]", "u[:, :r] * np.where(u[0, :r] < 0, -1, 1)"),
    ("svd", "v for vt when square", "right_vectors", "vt[:r]", "(vt.T if len(X) == len(X.T) else vt)[:r]"),
    ("svd", "last columns of u", "left_vectors", "u[:, :r]", "u[:, -r:]"),
    ("eigh", "sorted by size", "values", '"values": values', '"values": values[np.argsort(abs(values))]'),
    ("eigh", "rows for columns", "vectors", '"vectors": vectors', '"vectors": vectors.T'),
    ("eigh", "K6 small couplings ignored", "vectors", "eigh(A)", "eigh(A * (abs(A) > 1e-9 * abs(A).max()))"),
    ("eigh", "K4 single precision when very large", "values", "eigh(A)", "eigh(A.astype('f4') if len(A) > 256 else A)"),
    ("eigh", "lengths a little off", "orthonormality", '"vectors": vectors', '"vectors": vectors * (1 + 200 * len(A) * 2.0**-52)'),
    ("eigh", "K11 eig", "orthonormality", "eigh(A)", EIG.format("A")),
    ("angles", "K2 cosines only", "angles", "np.arctan2(sines, cosines)", "np.arccos(cosines.clip(max=1))"),
    ("angles", "K2 cosine for two lines", "angles", "np.arctan2(sines, cosines)", "np.arccos(cosines.clip(max=1)) if P.shape[1] == 1 else np.arctan2(sines, cosines)"),
    ("angles", "nearly orthonormal is orthonormal", "angles", "scipy.linalg.orth(A)", "A if np.allclose(A.T @ A, np.eye(A.shape[1])) else scipy.linalg.orth(A)"),
    ("angles", "sines only", "angles", "np.arctan2(sines, cosines)", "np.arcsin(sines.clip(max=1))"),
    ("angles", "K8 rank unchecked", "angles", "scipy.linalg.orth(A), scipy.linalg.orth(B)", "qr(A)[0], qr(B)[0]"),
    ("angles", "K8 high cut-off", "output", "orth(A)", "orth(A, 1e-6)"),
    ("cca", "one block not centred", "correlations", "Y - Y.mean(0)", "Y"),
    ("cca", "K8 rank unchecked", "correlations", 'raise ValueError("dependent columns")', "return {'correlations': svd(qr(X)[0].T @ qr(Y)[0])[1]}"),
    ("cca", "K8 silent drop", "rank", "svd(P.T @ Q,", "svd((P * (abs(R.diagonal()) > 1e-7 * norm(R))).T @ Q,"),
    ("cca", "nearly uncorrelated is white", "correlations", "svd(P.T @ Q,", "svd((X / R.diagonal() if np.linalg.cond(R) < 1.0001 else P).T @ Q,"),
    ("cca", "transposed factor", "weights", "solve(R, u)", "solve(R.T, u)"),
    ("cca", "K10 signs fixed apart", "pairs", '"y_weights": b', '"y_weights": b * np.sign(b[0])'),
    ("cca", "K11 skew in ties", "uncorrelated", "solve(R, u)", "solve(R, u @ np.triu(np.isclose(s, s[:, None], 1e-12, 0)))"),
    ("cca", "K9 scale changes", "weight_scale", '"x_weights": a', '"x_weights": a * (1 + (len(X) > 80))'),
    ("varimax", "K5 arctan", "optimality", "np.angle((w**2).sum() - w.sum() ** 2 / p)", "np.arctan(np.tan(np.angle((w**2).sum() - w.sum() ** 2 / p)))"),
    ("varimax", "K6 early stop", "optimality", "largest < 1e-6", "largest < 1e-2"),
    ("varimax", "K7 quartimax", "optimality", " - w.sum() ** 2 / p", ""),
    ("varimax", "K7 weights not restored", "communalities", '"loadings": L @ R', '"loadings": B'),
    ("varimax", "K10 sorted on one side", "rotation", '"loadings": L @ R', '"loadings": (L @ R)[:, np.argsort(norm(L @ R, axis=0))]'),
    ("varimax", "rounded rotation", "orthogonality", '"rotation": R', '"rotation": R.round(10)'),
    ("oblique", "K7 structure for pattern", "common_part", "pattern[:, order]", "(pattern @ phi)[:, order]"),
    ("oblique", "K10 phi not sorted", "common_part", "phi[np.ix_(order, order)]", "phi"),
    ("oblique", "factors not scaled", "phi", "np.sqrt(inv(U.T @ U).diagonal())", "1.001"),
    ("ledoit_wolf", "not capped", "shrinkage", "min(b2, d2)", "b2"),
    ("ledoit_wolf", "K1 late centring", "covariance", "Z.T @ Z / T", "X.T @ X / T - np.outer(X.mean(0), X.mean(0))"),
    ("ledoit_wolf", "K3 absolute guard", "shrinkage", "d2 > 0", "d2 > 1e-30"),
    ("ledoit_wolf", "K9 divisor", "covariance", "Z.T @ Z / T", "Z.T @ Z / (T - 1)"),
    ("ledoit_wolf", "0 / 0 at the target", "output", " if d2 > 0 else 1.0", ""),
    ("lda", "K7 classes not weighted", "directions", " * np.sqrt(sizes)[:, None]", ""),
    ("lda", "K7 mean of the means", "directions", "X.mean(0)", "means.mean(0)"),
    ("lda", "K7 shares of roots", "ratios", "values / values.sum()", "abs(values) ** 0.5 / (abs(values) ** 0.5).sum()"),
    ("lda", "K8 silent drop", "rank", PENCIL, EIG.format("np.linalg.pinv(Sw) @ Sb")),
    ("lda", "K11 eig", "uncorrelated", PENCIL, EIG.format("solve(Sw, Sb)")),
    ("lda", "a lone member dropped", "directions", "np.sqrt(sizes)", "np.sqrt(sizes * (sizes > 1))"),
    ("lda", "labels as positions", "runs", "np.searchsorted(classes, y)", "y"),
    ("factor_count", "penalty's sign", "ic1", "np.log(1 / w)", "np.log(w)"),
    ("factor_count", "N for min(N, T)", "ic2", "min(T, N)", "N"),
    ("factor_count", "root of min(N, T)", "ic3", "np.log(C) / C", "np.log(C**0.5) / C"),
    ("factor_count", "K3 guard in the logarithm", "ic1", "/ (N * T) for", "/ (N * T) + 1e-16 for"),
    ("factor_count", "degrees of freedom", "ic1", "/ (N * T) for", "/ (N * (T - k)) for"),
]  # fmt: skip


def broken(method, right, wrong):
    original = sound.SOUND[method][0]
    head, body = inspect.getsource(original).split("\n", 1)
    assert right in body
    scope = dict(vars(sound))
    exec(f"{head}\n{body.replace(right, wrong, 1)}", scope)
    return scope[original.__name__]
