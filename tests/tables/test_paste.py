import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tables import printers
from tests.tables.support import DATA
from verify import InputError, check_table
from verify.tables import paste as reader
from verify.tables.paste.cells import read_cell
from verify.tables.words import Names


def read_paste(text, names=None):
    return reader.read_paste(reader.read_lines(text), names or Names([]))


def texts(block):
    return [[cell.text for cell in row] for row in block.cells]


@pytest.mark.parametrize(
    ("token", "text", "value", "unit"),
    [
        ("-.194", "-.194", -0.194, 1e-3),
        ("−0.50", "−0.50", -0.5, 1e-2),
        ("–.5", "–.5", -0.5, 0.1),
        ("--.19", "--.19", -0.19, 1e-2),
        ("0.76621*", "0.76621", 0.76621, 1e-5),
        ("**.84**", ".84", 0.84, 1e-2),
        (".846a", ".846", 0.846, 1e-3),
        ("-7.588e-05", "-7.588e-05", -7.588e-5, 1e-8),
        ("62.0%", "62.0%", 62, 0.1),
        ("7,011.5", "7,011.5", 7011.5, 0.1),
        ("865", "865", 865, 1),
    ],
)
def test_a_cell_keeps_its_printed_digits(token, text, value, unit):
    cell = read_cell(token, 1)
    assert (cell.text, cell.value, cell.unit) == (text, value, pytest.approx(unit))


@pytest.mark.parametrize(
    "paste",
    [
        "        PC1    PC2\nab cd  0.50  -0.25\nef     0.75   0.10\n",
        "#>         PC1    PC2\r\n#> ab cd  0.50  -0.25\r\n#> ef     0.75   0.10",
        "PC1 PC2\nab cd 0.50 -0.25\n\nef 0.75 0.10\n",
        "\tPC1\tPC2\nab cd\t0.50\t-0.25\nef\t0.75\t0.10\n",
        'Variable,PC1,PC2\n"ab cd",0.50,-0.25\nef,0.75,0.10\n',
        "| | PC1 | PC2 |\n|---|--:|--:|\n| **ab cd** | 0.50 | -0.25 |\n| ef | **0.75** | 0.10 |\n",
        "Variable |   PC1    PC2\n---------+-------------\n   ab cd |  0.50  -0.25\n      ef |  0.75   0.10\n",
        "         |   PC1    PC2\n---------+-------------\n   ab cd |  0.50  -0.25\n      ef |  0.75   0.10\n",
        "\\begin{tabular}{lrr}\\hline & PC1 & PC2\\\\\n"
        "ab cd & 0.50 & $-$0.25\\\\ ef &\n\\textbf{0.75} & 0.10\\end{tabular}",
        " &amp; PC1 &amp; PC2 \\\\\nab cd &amp; 0.50 &amp; $-0.25$ \\\\\nef &amp; 0.75 &amp; 0.10 \\\\",
        "        PC1\nab cd  0.50\nef     0.75\n        PC2\nab cd -0.25\nef     0.10\n",
        "        PC1    PC2\nab cd  0.50* -0.25   first one\nef     0.75*  0.10   second\n",
    ],
)
def test_one_table_in_many_layouts(paste):
    (block,) = read_paste(paste).blocks
    assert (block.rows, block.columns) == (("ab cd", "ef"), ("PC1", "PC2"))
    assert texts(block) == [["0.50", "-0.25"], ["0.75", "0.10"]]


@pytest.mark.parametrize(
    "paste",
    [
        "     F1    F2    F3\na   0.8\nb         0.7\nc   0.2         0.9\n",
        "\tF1\tF2\tF3\na\t0.8\nb\t\t0.7\t\nc\t0.2\t\t0.9\n",
        "F1 F2 F3\na 0.8 . .\nb . 0.7 .\nc 0.2 — 0.9\n",
    ],
)
def test_blanks_are_placed_by_position(paste):
    assert texts(read_paste(paste).blocks[0]) == [["0.8", "", ""], ["", "0.7", ""], ["0.2", "", "0.9"]]


def test_one_loading_a_row_is_not_one_column():
    assert texts(read_paste("     F1    F2\na   0.8\nb         0.7\n").blocks[0]) == [["0.8", ""], ["", "0.7"]]


def test_triangles_and_differences_need_no_alignment():
    assert texts(read_paste("a 1.0 .5 .3\nb 1.0 .4\nc 1.0").blocks[0])[1] == ["", "1.0", ".4"]
    spectrum = "Eigenvalue Difference Proportion\n1 1.5 1.0 0.75\n2 0.5 0.25"
    assert texts(read_paste(spectrum).blocks[0])[1] == ["0.5", "", "0.25"]


def test_squeezed_rows_do_not_line_up_with_their_header_by_chance():
    paste = "Component | Eigenvalue Difference Proportion\nComp1 | 6.40849 4.975654 0.6408\nComp10 | 0.03445 0.0034"
    (block,) = read_paste(paste).blocks
    assert (block.columns[0], texts(block)[1]) == ("Eigenvalue", ["0.03445", "", "0.0034"])


def test_numbers_in_labels_are_not_cells():
    (block,) = read_paste("Factor 1 Factor 2\nItem 1 .8 .1\nItem 2 865 .3\nItem 3 .1 .9\n").blocks
    assert (block.rows, block.columns) == (("Item 1", "Item 2", "Item 3"), ("Factor 1", "Factor 2"))
    assert texts(block)[1] == ["865", ".3"]


def test_arrays_and_vectors_may_wrap():
    blocks = read_paste("array([[ 0.5 , -0.25,\n   1.  ],\n [ 2.5e-01, 0.1, 0.2]])\n[1] 0.9 0.8\n[3] 0.7\n").blocks
    assert list(map(texts, blocks)) == [[["0.5", "-0.25", "1."], ["2.5e-01", "0.1", "0.2"]], [["0.9", "0.8", "0.7"]]]


def test_known_names_split_a_header():
    (block,) = read_paste("New York New Mexico\n1.5 2.5\n", Names(["New Mexico", "New York"])).blocks
    assert block.columns == ("New York", "New Mexico")


def test_a_name_alone_is_a_blank_row_or_a_wrapped_column():
    names = Names(["a", "b", "c"])
    assert texts(read_paste("     F1\na\nb   0.8\nc\n", names).blocks[0]) == [[""], ["0.8"], [""]]
    (block,) = read_paste("      a     b\na   1.0   0.5\nb   0.5   1.0\n      c\na   0.3\nb   0.2\n", names).blocks
    assert (block.rows, block.columns) == (("a", "b"), ("a", "b", "c"))


def test_decimal_commas():
    (block,) = read_paste("\t1\t2\na\t,846\t-,194\nb\t1,040\t,104\n").blocks
    assert [cell.value for row in block.cells for cell in row] == [0.846, -0.194, 1.04, 0.104]


def test_numbers_in_prose_are_kept_apart():
    paste = read_paste("PC1 explains 62.0% and PC2 24.7% of it.\nTotal = 4.39\n")
    assert [(block.rows, texts(block)) for block in paste.blocks] == [(("Total",), [["4.39"]])]
    assert [line for line, _ in paste.stray] == [1]


PIECES = [
    *'\t\n|&[],;%.-−=0²"$',
    *["  ", "\\\\", "[1]", "1e999", "0.5", "-.25", "1", "865", "NA", "...", "PC0", "PC2", "Factor 1", "h2", "height"],
    *["Loadings:\n", "Eigenvalue", "Cumulative", "Wilks", "\\begin{array}{c}", "\\end{array}", "Correlation\n"],
]
SEEDS = [printer(DATA) for printer in (printers.psych, printers.latex, printers.stata_pca, printers.numpy_eig)]


@settings(max_examples=100)
@given(
    st.sampled_from(["", *SEEDS]),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), st.lists(st.sampled_from(PIECES), max_size=9)), max_size=6),
    st.sampled_from([None, None, None, None, DATA]),
)
def test_a_damaged_paste_gives_a_report_or_a_message(paste, edits, data):
    for share, length, pieces in edits:
        start = int(share * len(paste))
        paste = paste[:start] + " ".join(pieces) + paste[start + length :]
    with contextlib.suppress(InputError):
        result = check_table("pca", paste + "\n", data=data)
        assert result.to_json()["cells_checked"] > 0 or result.verdict != "pass"


def test_a_latex_separator_starts_no_html_entity():
    (block,) = read_paste("&region&degree\\\\\nPC1&0.50&&minus;0.25\\\\\nPC2&0.75&0.10\\\\\n").blocks
    assert (block.columns, texts(block)) == (("region", "degree"), [["0.50", "−0.25"], ["0.75", "0.10"]])
