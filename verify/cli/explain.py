from dataclasses import replace
from pathlib import Path

import click

from verify.cli.common import jobs_option, progress_bar, reported, seed_option, time_limit_option
from verify.document import Block, Table, Text
from verify.evidence import InputError, Result
from verify.saving import save_text


@click.command("explain", short_help="Walk through a theorem as a lesson.")
@click.argument("name", required=False, metavar="NAME|FILE.py")
@click.option("--with", "using", multiple=True, metavar='"X = ..."', help="Replay the lesson on your own values.")
@click.option("--all", "everything", is_flag=True, help="With --html DIR, write every lesson and an index.")
@seed_option
@time_limit_option(120, "each example and proof")
@jobs_option
@reported
def command(
    name: str | None,
    using: tuple[str, ...],
    everything: bool,
    html: Path | None,
    seed: int,
    time_limit: float,
    jobs: int | None,
) -> Result:
    """Walk through a theorem: its statement, an example, its proof on that example, ties, and what breaks it.

    \b
      verify explain gap
      verify explain pca --with "X = [[1, 2], [3, 4], [5, 7]]"
      verify explain pca --with "X = data.csv"
      verify explain --all --html course
    """
    from verify.claims.theorems.loader import built_in_names, load
    from verify.lessons.course import explain, write_course
    from verify.report import as_html_page

    if name and not everything:
        lesson = explain(name, using, figures=html is not None, seed=seed, jobs=jobs, time_limit=time_limit)
        if html is None:
            return lesson
        save_text(html, as_html_page(lesson.title, lesson.blocks))
        return replace(lesson, blocks=[Text(f"Saved in {html}. Its checks: {lesson.verdict}.", lesson.verdict.tone)])
    if not everything:
        raise InputError(f"name a theorem file, or one of: {', '.join(built_in_names())}")
    if name or using or html is None:
        raise InputError("--all takes no name and no --with, and needs a folder: verify explain --all --html DIR")
    topics, lessons = load(), {}
    with progress_bar("Preparing lessons") as progress:
        for topic in topics:
            lessons[topic.name] = explain(topic.name, figures=True, seed=seed, jobs=jobs, time_limit=time_limit)
            progress(len(lessons), len(topics))
    write_course(html, lessons, topics)
    rows: list[list[str | Text]] = [
        [str(html / f"{each}.html"), Text(lesson.verdict, lesson.verdict.tone)] for each, lesson in lessons.items()
    ]
    blocks: list[Block] = [Table(["lesson", "its checks"], rows), Text(f"Start at {html / 'index.html'}.")]
    return Result("verify explain", [each for lesson in lessons.values() for each in lesson.results], blocks, seed)
