from pathlib import Path

import click

from verify.cli.common import FILE, jobs_option, reported, time_limit_option
from verify.evidence import Result


@click.command("replay", short_help="Check a saved proof against its claim's own text.")
@click.argument("files", nargs=-1, required=True, type=FILE)
@time_limit_option(20, "each certificate")
@jobs_option
@reported
def command(files: tuple[Path, ...], time_limit: float, jobs: int | None) -> Result:
    """Check the proofs that `verify claim --certificate FILE` saved. No search runs: only the kernel does."""
    from verify.claims.check import replay_certificate

    return replay_certificate(*files, time_limit=time_limit, jobs=jobs)
