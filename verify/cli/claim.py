import sys
from typing import Any

import click

from verify.cli.common import FILE, jobs_option, progress_bar, reported, seed_option, time_limit_option
from verify.evidence import Result


@click.command("claim", short_help="Refute a matrix claim exactly, or prove it for every size.")
@click.argument("claims", nargs=-1, required=True, metavar="TEXT|FILE...")
@click.option("--necessity", is_flag=True, help="Drop or weaken each hypothesis, and show what breaks.")
@click.option("--certificate", type=FILE, metavar="FILE", help="Save proofs for `verify replay`.")
@seed_option
@time_limit_option(20, "each claim")
@jobs_option
@reported
def command(claims: tuple[str, ...], **options: Any) -> Result:
    """Refute a matrix claim exactly, or prove it for every size. `-` reads standard input.

    \b
      verify claim "let A, B: psd(n); show trace(A @ B) >= 0"
      verify claim chapter.claim
    """
    from verify.claims.check import check_claim
    from verify.language.source import MOST_CHARACTERS

    # Enough bytes to be over the limit, however many a character takes.
    piped = sys.stdin.buffer.read(5 * MOST_CHARACTERS).decode("utf-8-sig", "replace") if "-" in claims else ""
    with progress_bar("Judging") as progress:
        return check_claim(*(piped if each == "-" else each for each in claims), progress=progress, **options)
