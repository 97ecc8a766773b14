"""The `verify` command. A module of this package that defines `command` is a subcommand."""

import pkgutil
from importlib import import_module
from typing import Any

import click

from verify.cli.common import end_early
from verify.evidence import Verdict


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        """A slip in a flag is bad input like any other."""
        as_json = "--json" in context.args
        try:
            return super().invoke(context)
        except click.UsageError as error:
            usage = f"`{(error.ctx or context).command_path} --help` shows the usage"
            end_early(Verdict.ERROR, f"{error.format_message()}\n{usage}", as_json)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="eigenproof")
def main() -> None:
    """Verify the mathematics of PCA, factor models, eigenspace perturbation and CCA.

    Exit status: 0 proved, unrefuted or pass; 1 refuted or fail; 2 bad input; 3 undecided.
    """


for _module in pkgutil.iter_modules(__path__):
    if _command := getattr(import_module(f"{__name__}.{_module.name}"), "command", None):
        main.add_command(_command)
