"""A title says less than a program's whole output, so it must not make a correct table fail."""

import numpy as np
import pytest

from tests.tables import analyses
from tests.tables.printers import counted, grid
from tests.tables.retyped import retyped
from tests.tables.support import DATA, EMPLOYEE, EMPLOYEE_TABLE, found, outcome
from verify import check_table
from verify.tables.analyses.solver import Solver

#: One table for each way in which a title, a note or a chance agreement could mislead.
MISLEADING = [27, 48, 64, 90, 131, 139, 154, 179, 363, 411, 551, 90669, 91197]


@pytest.mark.parametrize("seed", [*MISLEADING, *range(20)])
def test_no_retyped_table_contradicts_itself(seed):
    table = retyped(seed)
    assert check_table("factor", table.text).verdict != "fail"
    assert table.is_excerpt or check_table("pca", table.text, columns=table.data.columns).verdict != "fail"


@pytest.mark.parametrize("seed", [2154, 2164, 2276, 2358, 2326, 90066, 90147])
def test_rotated_components_pass_as_pca_whether_or_not_they_are_labelled_or_rescaled(seed):
    table = retyped(seed)
    result = check_table("pca", table.text, data=table.data)
    assert result.ok
    assert "varimax" in result.to_json()["convention"]


def test_a_slip_in_unlabelled_rotated_components_is_named():
    rotated = analyses.varimax(analyses.loadings(DATA.corr(), 2))
    rotated[0, 0] = 0.123
    text = "Loadings\n" + grid(rotated, DATA.columns, counted("PC", 2))
    assert outcome(check_table("pca", text, data=DATA)) == ("fail", ["0.123"])


def test_no_more_components_are_rotated_than_are_shown(monkeypatch):
    tried, frames = [], Solver.frames
    monkeypatch.setattr(Solver, "frames", lambda solver, one: tried.append(one) or frames(solver, one))
    rotated = analyses.varimax(analyses.loadings(DATA.corr(), 2))
    table = grid(np.column_stack([rotated, (rotated**2).sum(axis=1)]), DATA.columns, ["RC1", "RC2", "h2"])
    assert check_table("pca", f"Rotated loadings\n{table}", data=DATA).ok
    assert {one.factors for one in tried if one.rotation} == {2}


def test_an_unknown_rotation_is_not_held_to_the_unrotated_loadings():
    turned = analyses.loadings(DATA.corr(), 2) @ [[0.995, -0.0998], [0.0998, 0.995]]
    text = (
        f"Eigenvalues\n{analyses.eigen(DATA.corr())[0]}\n\nLoadings\n{grid(turned, DATA.columns, counted('PC', 2))}\n"
    )
    assert check_table("pca", text, data=DATA).verdict == "fail"
    assert check_table("pca", f"{text}Note. Oblimin rotation, delta = 0.4.\n", data=DATA).verdict == "undecided"


LARGE = EMPLOYEE_TABLE.replace("Component", "Rotated Component").replace(" .940", "9.400")
LARGE += "Rotation Method: Varimax with Kaiser Normalization.\n"


def spectrum(first_share):
    return f"\nTotal Variance Explained\n    Total   % of Variance\n1   2.477   {first_share:.3f}\n"


def test_a_large_loading_is_wrong_only_if_the_variables_are_seen_to_be_standardised():
    alone = check_table("factor", LARGE)
    assert (alone.verdict, [cell["printed"] for cell in found(alone, "doubtful_cells")]) == ("undecided", ["9.400"])
    assert alone.results[0].reason.endswith("unless it is of a covariance matrix")
    assert check_table("factor", LARGE + spectrum(247.7 / 5.1)).verdict == "undecided"
    initial = grid([[1]] * 5, EMPLOYEE.columns, ["Initial"])
    for evidence in (spectrum(247.7 / 5), f"\nCommunalities\n{initial}\n", "\nBased on the correlation matrix\n"):
        assert outcome(check_table("factor", LARGE + evidence)) == ("fail", ["9.400"])


def test_a_slip_elsewhere_does_not_condemn_a_large_loading():
    shares = "\n     Proportion   Cumulative\n1   0.4954   0.4954\n2   0.2105   0.7509\n3   0.2007   0.9066\n"
    assert outcome(check_table("factor", LARGE + shares)) == ("fail", ["0.7509"])


def test_columns_must_be_orthogonal_once_the_convention_is_stated():
    slipped, whole = EMPLOYEE_TABLE.replace(" .846", "-.846"), {"columns": EMPLOYEE.columns}
    assert check_table("pca", slipped, **whole).results[0].reason.endswith("unless it is rotated or rescaled")
    stated = {"scale": "correlation", "rotation": "none"}
    assert check_table("pca", slipped, **stated, **whole).verdict == "fail"
