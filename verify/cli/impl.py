from pathlib import Path
from typing import Any

import click

from verify.cli.common import FILE, jobs_option, progress_bar, reported, say, seed_option, time_limit_option
from verify.conformance.options import TIME_LIMIT, Options, dtype_names
from verify.conformance.suites import METHODS
from verify.document import Table, Text
from verify.evidence import InputError, Result
from verify.saving import save_text


@click.command("impl", epilog=f"Methods: {', '.join(METHODS)}.")
@click.argument("method", required=False)
@click.argument("target", required=False)
@click.option("--command", metavar="TEXT", help="A program to test in place of TARGET. It is run without a shell.")
@click.option("--dtype", multiple=True, metavar="TYPE", help="Also give it float32, int (or int16, int64...) input.")
@click.option("--strict", is_flag=True, help="Ask for the accuracy that an SVD of the data can reach.")
@click.option("--tolerance", type=float, metavar="ERROR", help="Declare an approximate solver's relative error.")
@click.option("--repro", type=FILE, metavar="DIR", help="Write a stand-alone script for each failure.")
@click.option("--baseline", type=FILE, metavar="FILE", help="Fail only on a new fault or lost digits.")
@click.option("--save-baseline", type=FILE, metavar="FILE", help="Save this run as a baseline.")
@click.option("--export", type=FILE, metavar="DIR", help="Write the cases, answers and tolerances; test nothing.")
@click.option("--list", "listing", is_flag=True, help="List the built-in adapters.")
@click.option("--survey", type=FILE, metavar="FILE", help="Run all installed adapters and write a Markdown page.")
@seed_option
@time_limit_option(TIME_LIMIT, "one call")
@jobs_option
@reported
def command(
    method: str | None,
    target: str | None,
    export: Path | None,
    listing: bool,
    survey: Path | None,
    jobs: int | None,
    **options: Any,
) -> Result | None:
    """Find faults in an implementation of METHOD.

    TARGET is a built-in adapter, module:name or file.py:name, and names a function or a scikit-learn style estimator.
    Its calls are made one after another; --jobs is for --survey.

    \b
    Examples:
      verify impl pca sklearn.PCA
      verify impl pca my_pca.py:pca --repro faults
      verify impl eigh --command "Rscript serve.R"
    """
    tests = target is not None or options["command"] is not None
    if listing:
        _list(method)
    elif survey:
        _survey(method, survey, options["seed"], jobs)
    elif method is None or not (tests or export):
        raise InputError("name a method and a target, as in `verify impl pca sklearn.PCA`; --list shows the adapters")
    elif export:
        _export(method, export, options, quiet=tests)
    if listing or survey or not tests:
        return None
    from verify.conformance import check_implementation

    return check_implementation(str(method), target, **options)


def _list(method: str | None) -> None:
    from verify.conformance.adapters import adapters

    chosen = adapters(method)
    examples = {adapter.library: adapter for adapter in chosen}
    versions = {library: adapter.version() for library, adapter in examples.items()}
    rows = [{"method": item.method, "name": item.name, "version": versions[item.library]} for item in chosen]
    shown = [[item.method, item.name, versions[item.library] or "not installed"] for item in chosen]
    say(Table(["method", "adapter", "version"], shown), adapters=rows)


def _survey(method: str | None, page: Path, seed: int, jobs: int | None) -> None:
    from verify.conformance.writing.survey import survey

    with progress_bar("Surveying") as progress:
        save_text(page, survey(method, seed, jobs, progress))
    say(Text(f"Wrote {page}."), page=str(page))


def _export(method: str, folder: Path, given: dict[str, Any], quiet: bool) -> None:
    from verify.conformance.writing.export import export

    count = export(
        method, folder, Options(given["seed"], dtype_names(given["dtype"]), given["strict"], given["tolerance"] or 0.0)
    )
    if not quiet:
        say(Text(f"Wrote {count} cases to {folder}."), folder=str(folder), cases=count)
