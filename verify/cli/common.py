"""What every command shares: its flags, its progress bar, and how it ends."""

import functools
import gc
import inspect
import json
import math
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

import click

from verify.document import Block, Heading, Text
from verify.evidence import DEFAULT_SEED, JSON_FORMAT, OUR_FAULT, InputError, Interrupted, Result, Verdict
from verify.saving import save_text

_INTERRUPTED = 130

FILE = click.Path(path_type=Path)
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

seed_option = click.option("--seed", default=DEFAULT_SEED, show_default=True, metavar="N", help="Seed of the inputs.")
jobs_option = click.option("--jobs", type=int, metavar="N", help="Worker processes.  [default: one a core]")


def time_limit_option(default: float, subject: str) -> Decorator:
    text = f"Time allowed for {subject}." + (f"  [default: {default:g}]" if default < math.inf else "")
    return click.option("--time-limit", type=float, default=default, metavar="SECONDS", help=text)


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
        if "html" in inspect.signature(job).parameters:
            arguments, html = arguments | {"html": html}, None
        with _ending_cleanly(as_json):
            try:
                result, status = job(**arguments), None
            except Interrupted as interruption:
                result, status = interruption.result, _INTERRUPTED
            if result is None:
                return
        with _ending_cleanly(as_json=False):
            _deliver(result, as_json, junit, html)
        gc.freeze()  # Spares a last collection of every imported library.
        sys.exit(status or result.verdict.exit_status)

    return body


def _deliver(result: Result, as_json: bool, junit: Path | None, html: Path | None) -> None:
    from verify import report

    if as_json:
        click.echo(json.dumps(result.to_json(), indent=1))
    else:
        report.show(result.blocks)
    if junit:
        save_text(junit, report.as_junit(result))
    if html:
        opening: list[Block] = [Heading(result.title, 1), Text(f"Verdict: {result.verdict}", result.verdict.tone)]
        save_text(html, report.as_html_page(result.title, [*opening, *result.blocks]))


def say(answer: Block, **facts: Any) -> None:
    """An answer that is no verdict, such as a list; with --json, the same as these facts."""
    from verify import report

    if click.get_current_context().params["as_json"]:
        click.echo(json.dumps({"format": JSON_FORMAT, **facts}, indent=1))
    else:
        report.show([answer])


@contextmanager
def _ending_cleanly(as_json: bool) -> Iterator[None]:
    """Left to themselves, Python and Click would exit with 1, which here means "refuted"."""
    try:
        yield
    except InputError as error:
        end_early(Verdict.ERROR, str(error), as_json)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except MemoryError:
        end_early(Verdict.UNDECIDED, "it ran out of memory", as_json)
    except Exception as error:
        traceback.print_exc()
        end_early(Verdict.UNDECIDED, f"it met {OUR_FAULT} ({error!r})", as_json)


def end_early(verdict: Verdict, message: str, as_json: bool) -> NoReturn:
    from verify.report.terminal import printable

    click.echo(f"{verdict}: {printable(message)}", err=True)
    if as_json:
        click.echo(json.dumps({"format": JSON_FORMAT, "verdict": verdict, "error": message, "results": []}))
    sys.exit(verdict.exit_status)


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
