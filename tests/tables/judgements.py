"""Small tables with chosen cells moved, and their verdicts in brief."""

import numpy as np

from tests.tables import analyses
from tests.tables.printers import counted, grid
from tests.tables.support import DATA, found
from verify import check_table

NAMES = DATA.columns
LOADINGS = analyses.loadings(DATA.corr(), 2)
ROTATED = analyses.varimax(LOADINGS)


def matrix(values, title="Loadings", digits=4, rows=NAMES, stem="PC", **style):
    return f"{title}\n{grid(values, rows, counted(stem, values.shape[1]), digits, **style)}\n\n"


def series(title, values, digits=4):
    return f"{title}\n[1] {' '.join(f'{value:.{digits}f}' for value in values)}\n\n"


def moved(values, by, *places):
    values = np.array(values)
    for place in places:
        values[place] += by
    return values


def judged(text, method="pca", **options):
    """The verdict, how many cells are wrong, and the reasons for doubt."""
    result = check_table(method, text, **(options or {"data": DATA}))
    remarks = " | ".join(sorted({cell["remark"] or "" for cell in found(result, "doubtful_cells")}))
    return result.verdict, len(found(result, "wrong_cells")), remarks


def assert_doubt(judgement, words):
    assert judgement[:2] == ("undecided", 0)
    assert words in judgement[2]
