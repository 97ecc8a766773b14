"""What every command shares: its flags, its progress bar, and how it ends."""

import functools
import gc
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from verify.document import Block, Heading, Text
from verify.evidence import DEFAULT_SEED, JSON_FORMAT, InputError, Interrupted, Result, Verdict
from verify.saving import save_text

_INTERRUPTED = 130

FILE = click.Path(path_type=Path)
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

seed_option = click.option(
    "--seed", type=click.IntRange(min=0), default=DEFAULT_SEED, show_default=True, help="Seed of the random inputs."
)
jobs_option = click.option("--jobs", type=click.IntRange(min=1), help="Worker processes.  [default: one a core]")


def time_limit_option(default: float, subject: str) -> Decorator:
    seconds = click.FloatRange(min=0, min_open=True)
    text = f"Time allowed for {subject}."
    return click.option("--time-limit", type=seconds, default=default, show_default=True, metavar="SECONDS", help=text)


def data_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Which variables of a data file to use, and what the file may leave in doubt."""

    def names(context: click.Context, parameter: click.Parameter, text: str | None) -> list[str] | None:
        return None if text is None else [name.strip() for name in text.split(",")]

    marks = click.Choice(["point", "comma"], case_sensitive=False)
    options = [
        click.option("--columns", callback=names, metavar="A,B", help="Use only these variables."),
        click.option("--x", callback=names, metavar="A,B", help="The first block (cca)."),
        click.option("--y", callback=names, metavar="C,D", help="The second block (cca)."),
        click.option("--header/--no-header", default=None, help="Whether a row names the columns, where in doubt."),
        click.option("--decimal", type=marks, help="The decimal mark, where it is in doubt."),
        click.option("--sheet", metavar="NAME", help="The sheet of a workbook that has several."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def reported(job: Callable[..., Result | None]) -> Callable[..., None]:
    """Turn a function that returns a `Result` into a command body with --json, --junit, --html and an exit status.

    A function that has printed its own answer returns None. One that takes `html` writes its own pages.
    """

    @click.option("--json", "as_json", is_flag=True, help="Print one JSON object in place of the report.")
    @click.option("--junit", type=FILE, metavar="FILE", help="Also write JUnit XML.")
    @click.option("--html", type=FILE, metavar="FILE", help="Also write the report as a page.")
    @functools.wraps(job)
    def body(as_json: bool, junit: Path | None, html: Path | None, **arguments: Any) -> None:
        if "html" in job.__annotations__:
            arguments, html = arguments | {"html": html}, None
        with refusing_bad_input(as_json):
            try:
                result, status = job(**arguments), None
            except Interrupted as interruption:
                result, status = interruption.result, _INTERRUPTED
            if result is None:
                return
        from verify import report

        if as_json:
            click.echo(json.dumps(result.to_json(), indent=1))
        else:
            report.show(result.blocks)
        with refusing_bad_input(as_json=False):
            if junit:
                save_text(junit, report.as_junit(result))
            if html:
                opening: list[Block] = [
                    Heading(result.title, 1),
                    Text(f"Verdict: {result.verdict}", result.verdict.tone),
                ]
                save_text(html, report.as_html_page(result.title, [*opening, *result.blocks]))
        gc.freeze()  # Spares a last collection of every imported library.
        sys.exit(status or result.verdict.exit_status)

    return body


def wants_json() -> bool:
    return bool(click.get_current_context().params["as_json"])


@contextmanager
def refusing_bad_input(as_json: bool) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        from verify.report.terminal import printable

        click.echo(f"error: {printable(str(error))}", err=True)
        if as_json:
            refusal = {"format": JSON_FORMAT, "verdict": Verdict.ERROR, "error": str(error), "results": []}
            click.echo(json.dumps(refusal))
        sys.exit(Verdict.ERROR.exit_status)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)  # Click would exit 1, which here means "refuted".


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int | None], None]]:
    """Yield `update(done, total)`, which draws a bar on standard error if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # No refresh thread and no redirection: workers are forked while the bar is up.
    quiet: dict[str, Any] = {"auto_refresh": False, "redirect_stdout": False, "redirect_stderr": False}
    with Progress(console=Console(stderr=True), transient=True, **quiet) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
