from typing import Any

import click

from verify.cli.common import jobs_option, progress_bar, reported, say, seed_option, time_limit_option
from verify.document import Table
from verify.evidence import Result


@click.command("theorems", short_help="Check the built-in theorems, or your own theorem files.")
@click.argument("names", nargs=-1, metavar="[NAME|FILE.py]...")
@click.option("--list", "only_list", is_flag=True, help="List the claims and run nothing.")
@click.option("--examples", default=200, show_default=True, metavar="N", help="Valid inputs for each property.")
@click.option("--digits", type=int, metavar="N", help="Digits of the checks in mpmath.  [default: 50]")
@seed_option
@time_limit_option(120, "each example, property and proof")
@jobs_option
@reported
def command(names: tuple[str, ...], only_list: bool, **options: Any) -> Result | None:
    """Check theorems exactly, on random matrices, in high precision and by proof. With no name, all that are built in.

    \b
      verify theorems pca gap.bound
      verify theorems my_theorem.py
    """
    from verify.claims.theorems.check import check_theorem

    if only_list:
        _list(names)
        return None
    with progress_bar("Checking") as progress:
        return check_theorem(*names, progress=progress, **options)


def _list(names: tuple[str, ...]) -> None:
    from verify.claims.theorems.loader import load
    from verify.claims.theorems.views import listing

    claims = listing(load(*names))
    say(Table(["id", "kind", "says"], [[each["id"], each["kind"], each["says"]] for each in claims]), results=claims)
