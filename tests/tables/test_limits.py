"""Input just past each limit is refused by name, and the work for large input is bounded by its size."""

import tracemalloc

import numpy as np
import pytest

from tests.tables import analyses
from tests.tables.printers import counted, grid
from tests.tables.support import DATA, outcome
from verify import InputError, check_table

RAGGED = "a " + ".5 " * 999 + "\n" + "".join(f"r{row} .5\n" for row in range(150))


@pytest.mark.parametrize(
    ("limit", "paste"),
    [
        ("1,000,000 characters", ("x" * 999 + "\n") * 1000 + "x"),
        ("10,000 lines", "0.5\n" * 10_001),
        ("20,000 characters in a line", "x" * 20_001 + "\n"),
        ("1,000 columns", "0.5 " * 1001),
        ("300,000 cells", (".5 " * 1000 + "\n") * 300 + ".5"),
        ("300,000 cells", f"{RAGGED}\n\nAgain\n{RAGGED}"),
        ("300 blocks", "Total = 0.5\n" * 301),
        ("300 labelled", "PC1 PC2\n" + "Eigenvalue 1.5 0.5\n" * 301),
    ],
    ids=lambda text: text[:12],
)
def test_a_paste_past_a_limit_is_refused(limit, paste):
    with pytest.raises(InputError, match=f"past the limit of {limit}"):
        check_table("pca", paste)


@pytest.mark.parametrize(
    "paste", ["\n" * 10_000, "x" * 20_000 + "\n", "0.5 " * 1000, "Total = 0.5\n" * 300], ids=lambda text: text[:4]
)
def test_a_paste_at_a_limit_is_read(paste):
    assert check_table("pca", paste).verdict == "undecided"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"data": np.eye(3, 501)}, "501 variables, past the limit of 500"),
        ({"matrix": np.eye(501)}, "501 variables, past the limit of 500"),
        ({"data": DATA * 1e51}, r"outside 1e-100 to 1e\+100"),
        ({"matrix": np.eye(2) * 1e-101}, r"outside 1e-100 to 1e\+100"),
    ],
)
def test_input_past_a_limit_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        check_table("pca", "Eigenvalues 1.5 0.5", **source)


@pytest.mark.parametrize(
    ("text", "message"),
    [("#" * 1_000_001, "past the limit of 1,000,000"), ("x = " + "[" * 5000, "nested")],
    ids=["long", "deep"],
)
def test_a_case_file_past_a_limit_is_refused(tmp_path, text, message):
    (tmp_path / "case.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        check_table(tmp_path / "case.toml")


def test_memory_does_not_grow_with_the_entries_of_a_rounded_matrix_times_the_cells():
    correlations = analyses.sample(size=60, rows=300).corr()
    loadings = analyses.loadings(correlations, 30)
    loadings[0, 0] = 0.123
    text = "Loadings\n" + grid(loadings, correlations.columns, counted("PC", 30))
    tracemalloc.start()
    try:
        result = check_table("pca", text, matrix=correlations.round(5))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert outcome(result) == ("fail", ["0.123"])
    assert peak < 8 * (60 * 59 // 2) * loadings.size
