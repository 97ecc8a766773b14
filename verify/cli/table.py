import sys
from pathlib import Path
from typing import Any

import click

from verify.cli.common import FILE, data_options, jobs_option, progress_bar, reported, time_limit_option
from verify.evidence import InputError, Result


@click.command("table", short_help="Say which cells of a printed table are wrong.")
@click.argument("targets", nargs=-1, required=True, metavar="METHOD | CASE.toml... | FOLDER")
@click.option("--printed", type=FILE, metavar="FILE", help="The table as pasted; - reads standard input.")
@click.option("--data", type=FILE, metavar="FILE", help="The data, one row an observation.")
@click.option("--matrix", type=FILE, metavar="FILE", help="The covariance or correlation matrix, or a triangle of it.")
@click.option("--exact", is_flag=True, help="The matrix is exact, and not rounded.")
@click.option("--as", "program", metavar="PROGRAM", help="Hold the table to a program's conventions, such as r-prcomp.")
@click.option("--cutoff", metavar="SIZE", help="Blank loadings are below this.  [default: as stated, or 0.1]")
@click.option("--state", multiple=True, metavar="ASPECT=VALUE", help="State one convention, such as divisor=n.")
@data_options
@time_limit_option(120, "each table")
@jobs_option
@reported
def command(
    targets: tuple[str, ...],
    printed: Path | None,
    state: tuple[str, ...],
    time_limit: float,
    jobs: int | None,
    **options: Any,
) -> Result:
    """Say which cells of a printed table are wrong, and under which convention the rest are right.

    METHOD is pca, factor (rotated components too) or cca. With neither --data nor --matrix, the table is checked
    against itself. Case files hold the same arguments, and a folder of them checks a whole book.

    \b
    Examples:
      verify table pca --data data.csv --printed table.txt
      verify table cca --data data.csv --x height,weight --y speed,jump --printed table.txt
      verify table book/ --junit tables.xml
    """
    from verify.tables import check_cases, check_table
    from verify.tables.cases import METHODS
    from verify.tables.paste import MAX_CHARACTERS
    from verify.tables.statements import checked_aspect

    given = {name: value for name, value in options.items() if value or (name == "header" and value is not None)}
    if targets[0].lower() not in METHODS and printed is None:
        if given or state:
            raise InputError("a case file holds its own options; give none beside it, or name a method and --printed")
        with progress_bar("Tables") as update:
            return check_cases(targets, time_limit, jobs, update)
    if len(targets) > 1:
        raise InputError(
            f"unexpected {targets[1]!r}: give the table with --printed, and its input with --data or --matrix"
        )
    given |= {checked_aspect(aspect.strip()): value for aspect, _, value in (pair.partition("=") for pair in state)}
    pasted: Path | str | None = printed
    if printed == Path("-"):
        pasted = sys.stdin.buffer.read(4 * MAX_CHARACTERS + 1).decode("utf-8", "replace") + "\n"
    return check_table(targets[0], pasted, time_limit=time_limit, **given)
