"""`verify table`: the whole convention search at the usual size and ten times that, a folder, and a large data set."""

import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks.timing import VERIFY, Figure, command_seconds, import_seconds, seconds, seconds_and_megabytes
from tests.tables import analyses, printers
from verify import check_table

BOOK = 40


def tables_of(data, factors):
    pattern = analyses.promax(analyses.varimax(analyses.principal_axes(data.corr(), factors, 1e-3)[0]), 4)[0]
    pattern[4, 1] += 0.1  # With a slip and no headings, nothing ends the search early.
    return {
        "pca": printers.prcomp(data),
        "factor": printers.grid(pattern, data.columns, printers.counted("F", factors)),
    }


def commands(folder, data, tables):
    """For each method its command, which is also saved as a case file."""
    folder.mkdir()
    data.to_csv(folder / "data.csv")
    for method, text in tables.items():
        (folder / f"{method}.txt").write_text(text)
        (folder / f"{method}.toml").write_text(f'method = "{method}"\ndata = "data.csv"\nprinted = "{method}.txt"')
    start = [*VERIFY, "table", "--data", str(folder / "data.csv"), "--printed"]
    return {method: [*start, str(folder / f"{method}.txt"), method] for method in tables}


def usual_size(root):
    data = analyses.sample(1, rows=300, size=10, factors=3)
    tables, imports = tables_of(data, 3), import_seconds("pandas, scipy")
    for method, command in commands(root / "small", data, tables).items():
        taken = command_seconds(command)
        measured = f"{taken:.2f} s, {taken / imports:.1f} x importing pandas and SciPy"
        yield Figure(f"table {method}, 10 variables, every convention", measured, "3 x", taken <= 3 * imports)
        taken = seconds(partial(check_table, method, tables[method], data=data))
        yield Figure(f"check_table {method}, the same in Python", f"{taken:.2f} s")


def book(root):
    (root / "book").mkdir()
    for seed in range(BOOK // 2):
        data = analyses.sample(seed, rows=300, size=10, factors=3)
        commands(root / "book" / str(seed), data, tables_of(data, 3))
    one, two = (command_seconds([*VERIFY, "table", str(root / "book"), "--jobs", jobs], 1) for jobs in "12")
    yield Figure(f"table, a folder of {BOOK} such cases", f"{one:.1f} s on one worker, {two:.1f} s on two")


def ten_times(root):
    data = analyses.sample(3, rows=3000, size=100, factors=10)
    runs = commands(root / "large", data, tables_of(data, 10))
    data.corr().round(4).to_csv(root / "matrix.csv")
    plain = [*VERIFY, "table", "pca", "--printed", str(root / "large" / "pca.txt")]
    runs |= {"pca against a rounded matrix": [*plain, "--matrix", str(root / "matrix.csv")], "pca with no data": plain}
    for name, command in runs.items():
        yield timed(f"table {name}, 100 variables, 3,000 rows", command)


def many_rows(root):
    data = analyses.sample(2, rows=100_000, size=100, factors=8)
    for method, command in commands(root / "long", data, tables_of(data, 8)).items():
        yield timed(f"table {method}, 100 variables, 100,000 rows of CSV", command)


def timed(job, command):
    taken, megabytes = seconds_and_megabytes(command)
    return Figure(job, f"{taken:.1f} s, {megabytes:.0f} MB")


def figures():
    with tempfile.TemporaryDirectory() as name:
        for group in (usual_size, book, ten_times, many_rows):
            yield from group(Path(name))
