"""Data files as people save them give the clean file's numbers, or a message that names the cause."""

import sys
import tracemalloc
from decimal import Decimal
from fractions import Fraction

import numpy as np
import openpyxl
import pandas
import pytest

from verify import InputError
from verify.datafiles import layout, matrices, read_chunks, read_data, read_matrix, reading, sheets
from verify.datafiles.spelling import decimal_parts, many_decimal_parts

NUMBERS = [[Fraction(cell) for cell in row.split()] for row in ("0.1 1234.5", "-2 0.25", "3.75 40")]


@pytest.fixture
def saved(tmp_path):
    def save(text, name="data.csv"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n0.1,1234.5\n-2,0.25\n3.75,40\n",
        "\ufeffa,b\r\n0.1,1234.5\r\n-2,0.25\r\n3.75,40",
        "a,b\r0.1,1234.5\r-2,0.25\r3.75,40\r",
        "a;b\n0,1;1234,5\n-2;0,25\n3,75;40\n",
        "sep=;\na;b\n0,1;1.234,5\n−2;0,25\n3,75;40\n",
        "a;b\n0,1;1\u00a0234,5\n-2;0,25\n3,75;40\n",
        'a,b\n0.1,"1,234.5"\n-2,0.25\n3.75,40\n',
        '"a","b"\n"0,1","1234,5"\n"-2","0,25"\n"3,75","40"\n',
        "a\tb\n1e-1\t1.2345E+3\n-2.\t.25\n+3.75\t40\n",
        "a | b\n0.1 | 1234.5\n-2 | 0.25\n3.75 | 40\n",
        "    a      b\n  0.1 1234.5\n   -2   0.25\n 3.75     40\n",
        "a b\n0,1 1234,5\n-2 0,25\n3,75 40\n",
        "a, b\n0.1, 1234.5\n-2, 0.25\n3.75, 40\n",
        "Results of 2024\n\na,b\n\n0.1,1234.5\n,\n-2,0.25\n3.75,40\n\n\n",
        "Results, final\n\na,b\n0.1,1234.5\n-2,0.25\n3.75,40\n",
        "Report,2024,\nname,a,b\nx,0.1,1234.5\ny,-2,0.25\nz,3.75,40\n",
        "Table 3\na b\n0.1 1234.5\n-2 0.25\n3.75 40\n",
        "# made today\n# a b\n0.1 1234.5\n# a remark\n-2 0.25\n3.75 40\n",
        "#,a,b\n1,0.1,1234.5\n2,-2,0.25\n3,3.75,40\n",
        "a,b\n1/10,1234.5\n-2,1/4\n15/4,40\n",
        "season,month,a,b\n2019/20,1/2020,0.1,1234.5\n2020/21,2/2021,-2,0.25\n2021/22,3/2022,3.75,40\n",
        "a,b,\n0.1,1234.5,\n-2,0.25,\n3.75,40,\n",
        ",,a,b\n,,0.1,1234.5\n,,-2,0.25\n,,3.75,40\n",
        ",a,b\n0,0.1,1234.5\n1,-2,0.25\n2,3.75,40\n",
        '"a" "b"\n"1" 0.1 1234.5\n"2" -2 0.25\n"3" 3.75 40\n',
        "         a      b\nNew York 0.1 1234.5\nOhio -2 0.25\nIowa 3.75 40\n",
        'day,a,note,b\n01.02.2024,0.1,"one, two",1234.5\n02.02.2024,-2,,0.25\n03.02.2024,3.75,x,40\n',
    ],
)
def test_ways_to_save_one_table(saved, text):
    data = read_data(saved(text))
    assert (data.columns, data.fractions()) == (("a", "b"), NUMBERS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("a,b\n", "no rows of numbers"),
        ("a,b\n1,2\n3,x\n5,6\n", "row 3, column b: 'x' is not a number"),
        ("a,b\nx,y\n3,4\n5,6\n", "row 2, column a: 'x' is not a number"),
        ("1,x\n3,4\n5,6\n", "row 1, column 2: 'x' is not a number"),
        ("a,b\n1,5%\n2,6%\n", "row 2, column b: '5%' is not a number"),
        ("a,b\n1,2\n3,-inf\n", "row 3, column b: '-inf' is not a finite number"),
        ("a,b\n1,2\n3,NA\n", "row 3, column b: the value is missing"),
        ("a,b\n1,2\n3\n5,6\n", "row 3, column b: the value is missing"),
        ("1,,3\n4,5,6\n7,8,9\n# end\n", "row 1, column 2: the value is missing"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "row 3: 3 cells, where the table has 2"),
        ("a b c\n1 2 3\n4 5\n6 7 8\n", "row 3: 2 cells"),
        ("a;b\n1,5;2,5\n3.5;4,5\n", "row 3, column a: '3.5' does not fit the file's decimal mark"),
        ("a;b\n1.234;5\n2.345;6\n", "may be a decimal or a number of thousands"),
        ("a\tb\n1,234\t5\n2,345\t6\n", "may be a decimal or a number of thousands"),
        ("a\n1,5\n2,5\n", "may be one number or two"),
        ("0,1,2\n5,3,8\n2,9,4\n", "may be column names or data"),
        ("land,2019,2020\nx,5,3\ny,2,9\n", "may be column names or data"),
        ("400,410,420,430\n.1,.2,.4,.3\n.5,.1,.2,.3\n", "may be column names or data"),
        ("n,a,b\nx,1,2\ny,3,4\nTotal,4,6\n", "row 4: 'Total' is a summary"),
        ("n,a,b\nx,1,2\ny,3,4\nSource: survey\n", "row 4: all values are missing beside 'Source: survey'"),
        ('n,a,b\nw,1,2\n"x,1,2\ny,3,4\nz",5,6\n', "row 3: a quotation mark is not closed"),
        ('a,n\n1,w\n2,"x\n3,y\n4,z\n', "row 3: a quotation mark is not closed"),
        ("a,b\n1,2\n#N/A,#N/A\n3,5\n", "row 3, column a: the value is missing"),
        ("a\n1\n#DIV/0!\n3\n", "row 3, column a: '#DIV/0!' is not a number"),
        (",5\n1,2\n3,5\n", "row 1, column 1: the value is missing"),
        (",5,6\n1,2,7\n3,5,4\n", "row 1, column 1: the value is missing"),
        ("n,a,b\nx,1,2\ny,3,5\nMean,2,3.5\nSD,1.4,2.1\n", "row 4: 'Mean' is a summary"),
        ("a,b\n1,5,2,5\n3,5,4,25\n", "row 1: 2 cells, where the rows below have 4"),
        ('"a","b"\n"3",1.5,2\n"7",2.5,4\n', "row 1: 2 cells, where the rows below have 3"),
        ('"a" "b"\n"3" 1.5 2\n"7" 2.5 4\n"8" 1 1\n', "row 1: 2 cells, where the rows below have 3"),
        ("1,2,x,4\n3,4,5\n6,7,8\n", "row 1: 4 cells, where the rows below have 3"),
        ("a,b\n1,1/2\n2,1/3\n", "row 2, column b: '1/2' may be a fraction or a label"),
        ("a,b\n1,1.0D+00\n2,2.0D+00\n", "row 2, column b: .* is not a number"),
        ("a,b\n1,1+2j\n2,2-1j\n", "row 2, column b: .* is not a number"),
        ("a,b\n1,2\n3,1e99999999\n", "row 3, column b: the exponent of '1e99999999' is past the limit"),
        ("a,b\n1,2\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_refusals_name_the_cause(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_data(saved(text)).fractions()


def test_options_settle_what_is_in_doubt(saved):
    assert read_data(saved("a;b\n1.234;5\n"), decimal=",").fractions() == [[1234, 5]]
    assert read_data(saved("a;b\n1.234;5\n"), decimal=".").fractions() == [[Fraction("1.234"), 5]]
    assert read_data(saved("a\n1,5\n2,5\n"), decimal=",").fractions() == [[1.5], [2.5]]
    assert read_data(saved("0,1,2\n5,3,8\n"), header=True).fractions() == [[5, 3, 8]]
    assert read_data(saved("0,1,2\n5,3,8\n"), header=False).fractions() == [[0, 1, 2], [5, 3, 8]]


def test_a_column_of_fractions_is_never_taken_for_labels(saved):
    expected = [[1, Fraction(1, 2)], [2, Fraction(1, 3)]]
    assert read_data(saved("a,b\n1,1/2\n2,1/3\n"), ["a", "b"]).fractions() == expected
    assert read_data(pandas.DataFrame({"a": [1, 2], "b": ["1/2", "1/3"]})).fractions() == expected


def test_without_a_header_every_row_is_data(saved):
    data = read_data(saved("A title\n1,2,3\n4.5,5,6\n"))
    assert (data.named, data.title, data.fractions()) == (False, ("A title",), [[1, 2, 3], [4.5, 5, 6]])
    assert read_data(saved(",0,1\n0,5,3\n1,2,9\n")).fractions() == [[5, 3], [2, 9]]
    assert read_data(saved("a,,c\n1,2,3\n4,5,6\n")).columns == ("a", "2", "c")


def test_labels_choice_and_missing_rows(saved):
    path = saved("Name,Kind,A,Na,c\nx,p,1.50,2,\ny,q,NA,4,5\nz,r,6,7,oops\n")
    data = read_data(path, ["NA", " a"])
    assert (data.columns, data.labels) == (("Na", "A"), ("x p", "y q", "z r"))
    rest, dropped = data.complete_rows()
    assert (rest.fractions(), rest.labels, dropped) == ([[2, 1.5], [7, 6]], ("x p", "z r"), 1)
    assert rest.units() == [[1, Fraction(1, 100)], [1, 1]]
    assert rest.select(["a"]).floats().tolist() == [[1.5], [6]]
    for names, message in ((["b"], "no column 'b'"), (["a", "A"], "chosen twice"), (["kind"], "row 2, column Kind")):
        with pytest.raises(InputError, match=message):
            read_data(path, names)


def test_chunks_keep_rows_lines_and_the_decimal_mark(saved, monkeypatch):
    monkeypatch.setattr(layout, "CHUNK_CELLS", 4)
    path, steps = saved("a;b\n1;2\n3;4\n5,5;6\n7;8\n1.234;9\n"), []
    chunks = list(read_chunks(path, progress=lambda *step: steps.append(step)))
    assert [chunk.lines.tolist() for chunk in chunks] == [[2, 3], [4, 5], [6]]
    assert read_data(path).floats()[:, 0].tolist() == [1, 3, 5.5, 7, 1234]
    assert steps[-1] == (path.stat().st_size,) * 2
    with pytest.raises(InputError, match="row 4, column b: a number in a column that began without any"):
        read_data(saved("a,b\n1,x\n2,y\n3,4\n"))


def _outcome(path):
    try:
        data = read_data(path)
    except InputError as error:
        return str(error)
    return data.columns, data.labels, data.lines.tolist(), data.cells.tolist(), data.missing.tolist()


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize(
    "odd",
    [
        *("", "||", "# 1|2|3", "#N/A|1|2", "x|1", "x|1|2|3", "x|1|2|", "|1|2", " x | 1 | 2 ", '"x|y"|"1"|2', "x|NA|2"),
        *('"x\ny"|1|2', '"x|1|2\ny"|1|2', '"x|1|2\ny|3|4\nz"|1|2', 'x|1|"2', 'x"|1|2', '"x"y|1|2'),
    ],
)
def test_rows_read_in_batches_are_those_read_one_by_one(saved, monkeypatch, separator, odd):
    usual = "".join(f"r{row}|{row}.5|-{row}\n" for row in range(70))
    path = saved(f"n|a|b\n{usual}{odd}\n{odd}\n{usual}".replace("|", separator))
    outcomes = []
    for characters in (1, 20, 45):
        monkeypatch.setattr(sheets, "_BATCH_CHARACTERS", characters)
        outcomes.append(_outcome(path))
    monkeypatch.undo()
    monkeypatch.setattr(sheets, "_grid", lambda *_: None)
    assert outcomes == [_outcome(path)] * 3


def test_memory_does_not_grow_with_the_rows(saved, monkeypatch):
    monkeypatch.setattr(layout, "CHUNK_CELLS", 1000)
    monkeypatch.setattr(sheets, "_BATCH_CHARACTERS", 1000)
    peaks = []
    for rows in (2000, 20_000):
        path = saved("a,b\n" + "1.5,2.25\n" * rows)
        tracemalloc.start()
        assert sum(len(chunk.cells) for chunk in read_chunks(path)) == rows
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


def test_limits(saved, monkeypatch):
    def refused(read, source, message):
        with pytest.raises(InputError, match=message):
            read(source)

    monkeypatch.setattr("verify.datafiles.data.MAX_CELLS", 6)
    monkeypatch.setattr("verify.datafiles.data.MAX_OBJECTS", 4)
    assert (read_data(np.ones((3, 2))).shape, read_data(saved("a,b\n1,2\n3,4\n")).shape) == ((3, 2), (2, 2))
    refused(read_data, np.ones((7, 1)), "limit of 6 numbers")
    refused(read_data, saved("a\n" + "1\n" * 5), "limit of 4 numbers")
    refused(read_matrix, saved("1," * 3200), "limit of 3,000 rows")
    monkeypatch.setattr(matrices, "MAX_ORDER", 2)
    assert read_matrix(saved("1\n2 3\n")).shape == (2, 2)
    refused(read_matrix, saved("1\n2 3\n4 5 6\n"), "limit of 2 rows")
    refused(read_data, saved("1," * 500_000 + "1"), "limit of 500,000 columns")
    monkeypatch.setattr(sheets, "MAX_LINE", 20_000)
    refused(read_data, saved("1," * 30_000), "limit of 20,000 characters")
    assert read_data(saved(f"a,b\n1e9999,{'1' * 4000}\n")).fractions() == [[10**9999, 10**4000 // 9]]
    for cell, message in (("1e10000", "limit of 9999"), ("1" * 4001, "more than 4000 characters")):
        refused(lambda path: read_data(path).fractions(), saved(f"a,b\n1,2\n1,{cell}\n"), message)
        assert many_decimal_parts([cell]) is None


def _workbook(path, *pages):
    book = openpyxl.Workbook()
    for number, rows in enumerate(pages, 1):
        page = book.create_sheet(f"Page{number}")
        for row in rows:
            page.append(row)
    book.save(path)
    return path


def test_excel_means_the_decimals_that_were_typed(tmp_path):
    rows = [["A title"], [], [None, "a", "b"], [None, 0.1, 1234.5], [None, -2, "0.25"], [None, 3.75, 40]]
    assert read_data(_workbook(tmp_path / "one.xlsx", rows)).fractions() == NUMBERS
    path = _workbook(tmp_path / "two.xlsx", [["c"], [1.234]], rows)
    with pytest.raises(InputError, match="sheets Page1, Page2"):
        read_data(path)
    assert read_data(path, sheet="page1").fractions() == [[Fraction("1.234")]]
    with pytest.raises(InputError, match="row 4, column a"):
        read_data(_workbook(tmp_path / "mixed.xlsx", [["a"], ["1,5"], ["2,5"], [1.234]]))


def test_binary_files_and_frames_keep_exact_values(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "CHUNK_CELLS", 1)
    large = 2**60 + 1
    frame = pandas.DataFrame(
        {
            "name": ["x", "y", "z"],
            "single": np.float32([0.1, 2, 3]),
            "whole": pandas.array([large, None, 5], dtype="Int64"),
            "money": [Decimal("0.10"), Decimal("2.50"), Decimal("3.00")],
        }
    )
    frame.to_parquet(tmp_path / "data.parquet")
    for source in (frame, tmp_path / "data.parquet"):
        data, dropped = read_data(source).complete_rows()
        assert data.fractions() == [[Fraction(float(np.float32(0.1))), large, Fraction(1, 10)], [3, 5, 3]]
        assert (data.labels, dropped) == (("x", "z"), 1)
    np.save(tmp_path / "data.npy", [[0.1, 2], [3, 4], [5, np.nan]])
    assert read_data(tmp_path / "data.npy").complete_rows()[0].fractions() == [[Fraction(0.1), 2], [3, 4]]
    with pytest.raises(InputError, match="row 3, column 2: the value is missing"):
        read_data(tmp_path / "data.npy").fractions()


@pytest.mark.parametrize("name", ["data.npy", "data.xlsx", "data.parquet", "data.xls"])
def test_damaged_and_absent_files(saved, tmp_path, name):
    with pytest.raises(InputError, match=name):
        read_data(tmp_path / name)
    with pytest.raises(InputError, match=name):
        read_data(saved(b"not what it says", name))


def test_a_pickle_is_never_loaded(tmp_path):
    np.save(tmp_path / "data.npy", np.array([[Fraction(1)]], dtype=object))
    with pytest.raises(InputError, match="cannot read"):
        read_data(tmp_path / "data.npy")


def test_a_missing_extra_names_its_install_command(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(InputError, match=r'pip install "\.\[files\]"'):
        read_data(saved("", "data.xlsx"))


@pytest.mark.parametrize(
    "longest",
    ["1", "-" + "9" * 18, str(2**63), str(2**64 - 1), str(-(2**64)), "0." + "12" * 20]
    + [start + "9" * count for start in ("-0.000", "9.", "0" * 12, "9" * 17 + ".") for count in (1, 2, 17, 18, 19, 20)],
)
def test_many_decimals_at_once_agree_with_one_at_a_time(longest):
    cells = ["1", "-0.50", "+.5", "5.", "007", "1e3", "-2.5E-07", "3.e+2", "-.0", longest]
    signs, sizes, powers = many_decimal_parts(cells)
    assert list(zip(signs * sizes.astype(object), powers, strict=True)) == [decimal_parts(cell) for cell in cells]
    assert [digits * Fraction(10) ** power for digits, power in map(decimal_parts, cells)] == list(map(Fraction, cells))
