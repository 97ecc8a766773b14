"""Correct tables in the layouts of several programs. Each printer takes a data frame and returns the text."""

import numpy as np
import pandas as pd

from tests.tables import analyses

SPLIT = 3


def number(value, digits, bare=False):
    text = "" if np.isnan(value) else f"{value:.{digits}f}"
    return text.replace("0.", ".", 1) if bare and abs(value) < 0.9995 else text


def grid(values, rows, columns, digits=3, *, corner="", bare=False, cutoff=0.0, bar=""):
    """Aligned columns. `digits` may differ by column, and NaN or a value under the cut-off is left blank."""
    values = np.where(np.abs(values) < cutoff, np.nan, values)
    digits = np.broadcast_to(digits, len(columns))
    body = [[number(value, own, bare) for value, own in zip(row, digits, strict=True)] for row in values]
    return aligned([[corner, *columns], *([str(label), *row] for label, row in zip(rows, body, strict=True))], bar)


def aligned(lines, bar=""):
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        line[0].ljust(widths[0]) + bar + "".join(t.rjust(w + 3) for t, w in zip(line[1:], widths[1:], strict=True))
        for line in lines
    )


def tabs(values, rows, digits=3, cutoff=0.0):
    values = np.where(np.abs(values) < cutoff, np.nan, values)
    lines = (
        [str(label), *(number(v, digits, bare=True) for v in row)] for label, row in zip(rows, values, strict=True)
    )
    return "\n".join(map("\t".join, lines))


def counted(stem, count):
    return [f"{stem}{n}" for n in range(1, count + 1)]


def spectrum(values, total=None):
    shares = values / (total or values.sum())
    return np.column_stack([values, np.append(-np.diff(values), np.nan), shares, shares.cumsum()])


_SPECTRUM = ["Eigenvalue", "Difference", "Proportion", "Cumulative"]


def prcomp(data):
    values, vectors = analyses.eigen(data.corr())
    shares, names = values / values.sum(), counted("PC", len(values))
    rows = ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"]
    importance = grid(np.array([np.sqrt(values), shares.round(5), shares.cumsum().round(5)]), rows, names, 4)
    scores = ((data - data.mean()) / data.std()).to_numpy() @ vectors
    return (
        f"> summary(fit)\nImportance of components:\n{importance}\n"
        f"> fit$rotation\n{grid(vectors, data.columns, names, 7)}\n"
        f"> head(fit$x, 3)\n{grid(scores[:3], data.index[:3], names, 6)}\n"
    )


def princomp(data):
    values, vectors = analyses.eigen(data.cov(ddof=0))
    names = counted("Comp.", len(values))
    spreads = grid(np.sqrt(values)[None], [""], names, 6)
    text = f"Standard deviations:\n{spreads}\n\nLoadings:\n{grid(vectors, data.columns, names, cutoff=0.1)}"
    return "".join(f"## {line}\n" for line in text.split("\n"))


def psych(data):
    rotated = analyses.varimax(analyses.loadings(data.corr(), 2))
    common, sums = (rotated**2).sum(axis=1), (rotated**2).sum(axis=0)
    body = np.column_stack([rotated, common, 1 - common, common**2 / (rotated**4).sum(axis=1)])
    rows = ["SS loadings", "Proportion Var", "Cumulative Var", "Proportion Explained"]
    footer = np.array([sums, sums / len(body), sums.cumsum() / len(body), sums / sums.sum()])
    return (
        "Standardized loadings (pattern matrix) based upon correlation matrix\n"
        f"{grid(body, data.columns, ['RC1', 'RC2', 'h2', 'u2', 'com'], [2, 2, 2, 3, 1])}\n\n"
        f"{grid(footer, rows, ['RC1', 'RC2'], 2)}\n"
    )


def sas_princomp(data):
    values, vectors = analyses.eigen(data.corr())
    size, names = len(values), data.columns
    return (
        f"The PRINCOMP Procedure\n\nSimple Statistics\n\n"
        f"{grid([data.mean(), data.std()], ['Mean', 'StD'], names, 8)}\n\n"
        f"Correlation Matrix\n\n{grid(data.corr(), names, names, 4)}\n\nEigenvalues of the Correlation Matrix\n\n"
        f"{grid(spectrum(values), counted('', size), _SPECTRUM, [8, 8, 4, 4])}\n\n"
        f"Eigenvectors\n\n{grid(vectors, names, counted('Prin', size), 6)}\n"
    )


def sas_factor(data):
    first, values = analyses.principal_axes(data.corr(), 2, np.inf)
    rotated = analyses.varimax(first)
    pattern, phi = analyses.promax(rotated, 3)
    names, factors, common = data.columns, counted("Factor", 2), (first**2).sum(axis=1)
    return (
        "Initial Factor Method: Principal Factors\n\n"
        f"Eigenvalues of the Reduced Correlation Matrix: Total = {values.sum():.8f}\n\n"
        f"{grid(spectrum(values), counted('', len(values)), _SPECTRUM, [8, 8, 4, 4])}\n\n"
        f"Factor Pattern\n\n{grid(first, names, factors, 5)}\n\n"
        f"Final Communality Estimates: Total = {common.sum():.6f}\n\n{grid(common[None], [''], names, 8)}\n\n"
        f"Prerotation Method: Varimax\n\nRotated Factor Pattern\n\n{grid(rotated, names, factors, 5)}\n\n"
        f"Variance Explained by Each Factor\n\n{grid((rotated**2).sum(axis=0)[None], [''], factors, 7)}\n\n"
        f"Rotation Method: Promax (power = 3)\n\nInter-Factor Correlations\n\n{grid(phi, factors, factors, 5)}\n\n"
        f"Rotated Factor Pattern (Standardized Regression Coefficients)\n\n{grid(pattern, names, factors, 5)}\n\n"
        f"Factor Structure (Correlations)\n\n{grid(pattern @ phi, names, factors, 5)}\n"
    )


def _statistics(r):
    return [np.prod(1 - r**2), (r**2).sum(), (r**2 / (1 - r**2)).sum(), r[0] ** 2 / (1 - r[0] ** 2)]


def sas_cancorr(data):
    r, x_weights, y_weights = analyses.canonical(data, SPLIT)
    x, y, count = data.iloc[:, :SPLIT], data.iloc[:, SPLIT:], len(r)
    rows = [f"{n:>4}{c:>13.6f}{c - 0.031:>13.6f}{0.1 - c * c / 10:>13.6f}{c * c:>13.6f}" for n, c in enumerate(r, 1)]
    tests = ["Wilks' Lambda", "Pillai's Trace", "Hotelling-Lawley Trace", "Roy's Greatest Root"]
    statistics = np.column_stack([_statistics(r), [2.05, 1.56, 2.64, 9.2], [9, 9, 9, 3]])
    structure = x.cov().to_numpy() @ x_weights / x.std().to_numpy()[:, None]
    return (
        "                      Adjusted  Approximate      Squared\n"
        "        Canonical    Canonical     Standard    Canonical\n"
        "      Correlation  Correlation        Error  Correlation\n\n" + "\n".join(rows) + "\n\n"
        f"Eigenvalues of Inv(E)*H\n\n{grid(spectrum(r**2 / (1 - r**2)), counted('', count), _SPECTRUM, 4)}\n\n"
        f"{grid(statistics, tests, ['Value', 'F Value', 'Num DF'], [8, 2, 0], corner='Statistic')}\n\n"
        f"Raw Canonical Coefficients for the Body\n\n{grid(x_weights, x.columns, counted('Body', count), 9)}\n\n"
        "Standardized Canonical Coefficients for the WITH Variables\n\n"
        f"{grid(y_weights * y.std().to_numpy()[:, None], y.columns, counted('W', count), 4)}\n\n"
        "Correlations Between the Body and Their Canonical Variables\n\n"
        f"{grid(structure, x.columns, counted('Body', count), 4)}\n"
    )


def _ruled(table):
    header, *rows = table.split("\n")
    rule = "    " + "-" * len(header)
    return "\n".join([rule, f"    {header}", rule[:14] + "+" + rule[15:], *(f"    {row}" for row in rows), rule])


def stata_pca(data):
    values, vectors = analyses.eigen(data.corr())
    left = 1 - (vectors[:, :2] ** 2 * values[:2]).sum(axis=1)
    table = grid(spectrum(values), counted("Comp", len(values)), _SPECTRUM, [5, 6, 4, 4], corner="Component", bar=" |")
    columns = ["Comp1", "Comp2", "Unexplained"]
    kept = grid(np.column_stack([vectors[:, :2], left]), data.columns, columns, 4, corner="Variable", bar=" |")
    return (
        f". pca {' '.join(data.columns)}, components(2)\n\n"
        f"Principal components/correlation          Number of obs    =  {len(data):>8}\n"
        "                                          Number of comp.  =         2\n"
        f"    Rotation: (unrotated = principal)     Rho              =    {values[:2].sum() / values.sum():.4f}\n\n"
        f"{_ruled(table)}\n\nPrincipal components (eigenvectors)\n\n{_ruled(kept)}\n"
    )


def stata_factor(data):
    first, values = analyses.principal_axes(data.corr(), 2, np.inf)
    rotated = analyses.varimax(first, kaiser=False)
    sums = spectrum((rotated**2).sum(axis=0), values.sum())
    table = grid(sums, counted("Factor", 2), ["Variance", *_SPECTRUM[1:]], [5, 5, 4, 4], corner="Factor", bar=" |")
    body = np.column_stack([np.where(np.abs(rotated) < 0.3, np.nan, rotated), 1 - (rotated**2).sum(axis=1)])
    pattern = grid(body, data.columns, ["Factor1", "Factor2", "Uniqueness"], 4, corner="Variable", bar=" |")
    return (
        f"Factor analysis/correlation                      Number of obs    =  {len(data):>8}\n"
        "    Method: principal factors                    Retained factors =         2\n"
        f"    Rotation: orthogonal varimax (Kaiser off)\n\n{_ruled(table)}\n\n"
        f"Rotated factor loadings (pattern matrix) and unique variances\n\n{_ruled(pattern)}\n"
        "    (blanks represent abs(loading)<.3)\n"
    )


def stata_canon(data):
    r, x_weights, y_weights = analyses.canonical(data, SPLIT)
    pairs = counted("", len(r))
    tests = ["Wilks' lambda", "Pillai's trace", "Lawley-Hotelling trace", "Roy's largest root"]
    rows = [
        f"{name:>24}{value:>12.6f}{9:>9}{34.2229:>9}{2.0482:>12}{0.0635:>10} a"
        for name, value in zip(tests, _statistics(r), strict=True)
    ]
    return (
        f"Raw coefficients for the first variable set\n\n"
        f"{_ruled(grid(x_weights, data.columns[:SPLIT], pairs, 4, bar=' |'))}\n\n"
        f"Raw coefficients for the second variable set\n\n"
        f"{_ruled(grid(y_weights, data.columns[SPLIT:], pairs, 4, bar=' |'))}\n\n"
        f"Canonical correlations:\n  {'  '.join(f'{c:.4f}' for c in r)}\n\n"
        "Tests of significance of all canonical correlations\n\n"
        "                           Statistic      df1      df2           F    Prob>F\n" + "\n".join(rows) + "\n"
    )


def spss_components(data):
    values, names = analyses.eigen(data.corr())[0], data.columns
    first = analyses.loadings(data.corr(), 2)
    rotated = analyses.varimax(first)
    stages = np.full((len(values), 9), np.nan)
    for stage, sums in enumerate((values, values[:2], (rotated**2).sum(axis=0))):
        stages[: len(sums), 3 * stage : 3 * stage + 3] = spectrum(sums, len(values) / 100)[:, [0, 2, 3]]
    order = np.lexsort([-np.abs(rotated).max(axis=1), np.abs(rotated).argmax(axis=1)])
    note = "Extraction Method: Principal Component Analysis."
    return (
        f"Communalities\n\tInitial\tExtraction\n{tabs([[1, h] for h in (first**2).sum(axis=1)], names)}\n{note}\n\n"
        "Total Variance Explained\nComponent\tInitial Eigenvalues\t\t\tExtraction Sums of Squared Loadings\t\t\t"
        "Rotation Sums of Squared Loadings\n" + "\tTotal\t% of Variance\tCumulative %" * 3 + "\n"
        f"{tabs(stages, counted('', len(values)))}\n{note}\n\n"
        f"Component Matrixa\n\tComponent\n\t1\t2\n{tabs(first, names)}\n{note}\na. 2 components extracted.\n\n"
        f"Rotated Component Matrixa\n\tComponent\n\t1\t2\n{tabs(rotated[order], names[order], cutoff=0.1)}\n{note}\n"
        " Rotation Method: Varimax with Kaiser Normalization.\na. Rotation converged in 3 iterations.\n"
    )


def spss_axes(data):
    first = analyses.principal_axes(data.corr(), 2, 1e-3)[0]
    pattern, phi = analyses.promax(analyses.varimax(first), 4)
    notes = "Extraction Method: Principal Axis Factoring.\nRotation Method: Promax with Kaiser Normalization.\n"
    tables = [
        ("Pattern", pattern, data.columns),
        ("Structure", pattern @ phi, data.columns),
        ("Factor Correlation", phi, "12"),
    ]
    return "\n".join(
        f"{title} Matrix\n              Factor\n{grid(values, rows, ['1', '2'], bare=True)}\n{notes}"
        for title, values, rows in tables
    )


def numpy_eig(data):
    values, vectors = np.linalg.eig(data.cov())
    return f"Covariance matrix:\n{data.cov().to_numpy()}\n\nEigenvalues\n{values}\n\nEigenvectors\n{vectors}\n"


def sklearn_pca(data):
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import scale

    fit = PCA(3).fit(scale(data))
    lines = [f">>> pca.{name}\n{getattr(fit, name)!r}" for name in ("explained_variance_", "explained_variance_ratio_")]
    with np.printoptions(threshold=50):
        return "\n".join(
            [
                *lines,
                f">>> pca.components_\n{fit.components_!r}",
                f">>> pca.transform(Z)\n{fit.transform(scale(data))!r}\n",
            ]
        )


def pandas_frame(data):
    frame = pd.DataFrame(
        analyses.loadings(data.corr(), len(data.columns)), data.columns, counted("PC", len(data.columns))
    )
    return frame.to_string(line_width=50) + "\n"


def markdown(data):
    values, vectors = analyses.eigen(data.corr())
    rows = [f"| **{name}** | {a:.2f} | {b:.2f} |" for name, (a, b) in zip(data.columns, vectors[:, :2], strict=True)]
    shares = "| Variance explained | {:.1%} | {:.1%} |".format(*values[:2] / values.sum())
    lines = ["### Table 2", "", "| Variable | PC 1 | PC 2 |", "|:--|--:|--:|", *rows, shares, ""]
    return "\n".join(lines).replace("| -0", "| −0")


def latex(data):
    rotated = analyses.varimax(analyses.loadings(data.corr(), 2))

    def entry(value):
        text = number(value, 2, bare=True).replace("-", "$-$")
        return rf"\textbf{{{text}}}" if abs(value) > 0.5 else text

    rows = [
        rf"{name.title()} & {entry(a)} & {entry(b)} & {a * a + b * b:.2f} \\"
        for name, (a, b) in zip(data.columns, rotated, strict=True)
    ]
    sums = (rotated**2).sum(axis=0)
    return "\n".join(
        [
            r"\begin{table}[ht]\centering \begin{tabular}{@{}lrrr@{}} \toprule",
            r" & \multicolumn{2}{c}{Factor} & \\ \cmidrule(lr){2-3}",
            r"Item & I & II & $h^2$ \\ \midrule",
            *rows,
            rf"\midrule \% of variance & {100 * sums[0] / len(rows):.1f} & {100 * sums[1] / len(rows):.1f} & \\",
            r"\bottomrule \end{tabular} \caption{Rotated loadings}\label{tab:2} \end{table}",
            "",
        ]
    )


def times_100(data):
    table = grid(100 * analyses.varimax(analyses.loadings(data.corr(), 2)), data.columns, counted("Factor", 2), 0)
    return f"Rotated Factor Pattern\n\n{table}\nPrinted values are multiplied by 100 and rounded.\n"


PRINTERS = {
    "pca": [prcomp, princomp, sas_princomp, stata_pca, numpy_eig, sklearn_pca, pandas_frame, markdown],
    "factor": [psych, sas_factor, stata_factor, spss_components, spss_axes, latex, times_100],
    "cca": [sas_cancorr, stata_canon],
}
