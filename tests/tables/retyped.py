"""Correct tables as authors retype them: some of a program's blocks, under titles that say less than it did."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tests.tables import analyses
from tests.tables.printers import counted, grid

TITLES = ["Component Matrix", "Component Matrix", "Loadings", "Factor Loadings", "Factor Pattern", "Table 2"]
NOTES = {
    "none": ["", "Extraction Method: Principal Component Analysis."],
    "varimax": ["", "Rotation Method: Varimax with Kaiser Normalization.", "Note. Varimax rotation."],
    "promax": ["Rotation Method: Promax with Kaiser Normalization.", "Note. Promax rotation."],
}


@dataclass
class Retyped:
    text: str
    data: pd.DataFrame
    is_excerpt: bool


def retyped(seed):
    rng = np.random.default_rng(seed)
    size, count, digits = int(rng.integers(5, 11)), int(rng.integers(2, 5)), int(rng.choice([2, 3, 3]))
    data = analyses.sample(seed, size=size, factors=count)
    scale, rotation = rng.choice(["correlation", "raw", "rescaled"]), rng.choice(["none", "none", "varimax", "promax"])
    # Variances near 1, as of questionnaire items, make a covariance analysis look most like one of correlations.
    data = data / data.std() * (1 if scale == "correlation" else np.exp(rng.normal(0, rng.choice([0.1, 0.5]), size)))
    values, body = analyses.eigen(data.cov())[0], analyses.loadings(data.cov(), count)
    spreads = data.std().to_numpy()[:, None] if scale == "rescaled" else np.ones((size, 1))
    initial, common = data.var().to_numpy()[:, None] / spreads**2, (body**2).sum(axis=1, keepdims=True) / spreads**2
    body = body if rotation == "none" else analyses.varimax(body)
    body = (analyses.promax(body, 4)[0] if rotation == "promax" else body) / spreads
    rows = np.sort(rng.permutation(size)[: size - rng.choice([0, 0, 1, 2])])

    blocks = []
    if rng.random() < 0.3:
        table = grid(np.hstack([initial, common]), data.columns, ["Initial", "Extraction"], digits)
        blocks.append(f"Communalities\n{table}")
    if rng.random() < 0.6:
        shown, shares = rng.choice([count, size]), 100 * values / values.sum()
        spectrum = np.column_stack([values, shares, shares.cumsum()])[:shown]
        table = grid(spectrum, counted("", shown), ["Total", "% of Variance", "Cumulative %"], digits)
        blocks.append(f"Total Variance Explained\n{table}")
    names, labels, shown = counted(rng.choice(["", "PC", "Factor"]), count), list(data.columns[rows]), body[rows]
    if rotation != "promax" and rng.random() < 0.3:
        shown, labels = np.vstack([shown, (body**2).sum(axis=0)]), [*labels, "SS loadings"]
    table = grid(shown, labels, names, digits, bare=True, cutoff=rng.choice([0, 0, 0.1, 0.3]))
    blocks.append(f"{rng.choice(TITLES)}\n{table}\n{rng.choice(NOTES[rotation])}")
    return Retyped("\n\n".join(blocks) + "\n", data, len(rows) < size)
