import os
import re
import sys
from pathlib import Path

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
def command(
    claims: tuple[str, ...], necessity: bool, certificate: Path | None, seed: int, time_limit: float, jobs: int | None
) -> Result:
    """Refute a matrix claim exactly, or prove it for every size. `-` reads standard input.

    \b
      verify claim "let A, B: psd(n); show trace(A @ B) >= 0"
      verify claim chapter.claim
    """
    from verify.claims.check import check_claim

    with progress_bar("Judging") as progress:
        options = {"seed": seed, "time_limit": time_limit, "jobs": jobs, "necessity": necessity}
        return check_claim(*map(_source, claims), certificate=certificate, progress=progress, **options)  # type: ignore[arg-type]


def _source(argument: str) -> str | Path:
    if argument == "-":
        return sys.stdin.buffer.read().decode("utf-8-sig", "replace")
    looks_like_a_file = re.fullmatch(r"[\w./~-]+\.[a-z]{2,}|.*\.claims?", argument)
    return Path(argument) if looks_like_a_file or os.path.exists(argument) else argument
