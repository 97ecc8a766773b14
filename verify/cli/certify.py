import math
from typing import Any

import click

from verify.cli.common import data_options, progress_bar, reported, time_limit_option
from verify.evidence import Result


@click.command("certify", short_help="Compute a spectrum with guaranteed error bounds.")
@click.argument("method", type=click.Choice(["pca", "svd", "eigh", "cca"], case_sensitive=False))
@click.argument("file")
@click.option("--digits", type=int, metavar="N", help="Digits of the largest value.  [default: those of float64]")
@click.option("--against", metavar="RESULT", help="Count the right digits of the values and vectors in this file.")
@click.option(
    "--tolerance",
    type=float,
    metavar="ERROR",
    help="Error allowed in RESULT, of the largest value.  [default: 100 n eps]",
)
@click.option("--ddof", type=int, metavar="N", help="Variances divide by the rows less this (pca).  [default: 1]")
@click.option("--standardize", is_flag=True, help="Use the correlation matrix (pca).")
@data_options
@time_limit_option(math.inf, "the computation")
@reported
def command(method: str, file: str, **options: Any) -> Result:
    """Compute a spectrum with guaranteed error bounds, and print only the digits that are certain.

    FILE is text (CSV and the like), Excel, Parquet or .npy. Its rows are observations; for eigh it holds a symmetric
    matrix or one triangle.

    \b
    Examples:
      verify certify pca data.csv --digits 30
      verify certify cca data.csv --x height,weight --y speed,jump
      verify certify eigh matrix.npy --against result.json
    """
    from verify.certified import certify

    with progress_bar("Reading") as update:
        return certify(method, file, progress=update, **options)
