"""`explain`: run what a lesson shows, and return it as a `Result`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

from verify.claims.cases import Status
from verify.claims.judging import refutation
from verify.claims.refuter import Witness
from verify.claims.theorems.loader import Named, Topic, load, located
from verify.claims.theorems.routines import Options
from verify.claims.theorems.run import MEGABYTES, TIME_LIMIT, Run
from verify.claims.theorems.theorem import Routine
from verify.claims.views import verdict_line
from verify.document import Block, Heading, Links, Plot, Slider, Text
from verify.evidence import DEFAULT_SEED, Finding, InputError, Result, Verdict
from verify.lessons.example import example_for, students_values
from verify.lessons.lesson import Lesson, is_thorough, main_claims, paragraphs, shown_entries, usual_inputs
from verify.lessons.working import worked
from verify.report import as_html_page
from verify.report.plots import MISSING_EXTRA
from verify.saving import save_text
from verify.workers import Job, run_each


def explain(
    theorem: Named,
    using: str | Sequence[str] | Mapping[str, Any] = (),
    *,
    figures: bool | None = None,
    seed: int = DEFAULT_SEED,
    jobs: int | None = None,
    time_limit: float = TIME_LIMIT,
) -> Result:
    """A lesson on a built-in theorem, one claim of it, a theorem file or a `Theorem`. It shows itself in a notebook.

    `using` replays it on your own values: "X = [[1, 2], [3, 4], [5, 7]]", or {"X": array}.
    `figures` need the `plot` extra, and by default are drawn if it is installed. `figures=False` gives the brief
    lesson of the terminal, which only lists the side claims and further examples.
    """
    (topic,), own = load(theorem), students_values(using)
    can_draw = find_spec("matplotlib") is not None
    if figures and topic.routines("figure") and not can_draw:
        raise InputError(MISSING_EXTRA)
    _check_names(topic, own)
    title, is_brief = f"Eigenproof: {topic.name}", figures is False
    run = Run([topic], Options(seed, narrated=True, thorough=is_thorough(topic)), jobs, time_limit)
    shown = set(shown_entries(topic, is_brief))
    # A student's values are tried before the slow part, so that a missed hypothesis is told at once.
    postponed = shown & {*topic.statements, *topic.routines("property")} if own else set()
    run.perform((shown - postponed).__contains__)
    drawn = topic.routines("figure") if can_draw and not is_brief else []
    work: dict[Routine | None, Job] = {None: partial(_workings, run, topic, own)}
    work |= {each: partial(_figure, each) for each in drawn}
    outcomes = dict(run_each(work, jobs, time_limit, MEGABYTES))
    if stopped := next((outcome for outcome in outcomes.values() if outcome.stopped), None):
        finding = Finding(topic.name, Verdict.UNDECIDED, reason=f"the lesson {stopped.reason}")
        return Result(title, [finding], [verdict_line(finding)], seed)
    run.perform(postponed.__contains__)
    pictures = [outcomes[each].value for each in drawn]
    if topic.routines("figure") and not drawn:
        pictures = [Text("`--html FILE` draws the figures." if can_draw else MISSING_EXTRA, "faint")]
    elif own and pictures:
        pictures.insert(0, Text("The figures show the lesson's own example, not your values.", "faint"))
    workings, refuted = outcomes[None].value
    lesson = Lesson(topic, run, workings, refuted, pictures, bool(own), is_brief)
    return Result(title, list(lesson.findings.values()), list(lesson.blocks()), seed)


def write_course(folder: Path, lessons: Mapping[str, Result], topics: Sequence[Topic]) -> None:
    pages = {f"{topic.name}.html": (topic.name, paragraphs(topic.about)[0].text) for topic in topics}
    for name, lesson in lessons.items():
        back = Links({"index.html": ("All lessons", "")})
        save_text(folder / f"{name}.html", as_html_page(lesson.title, [*lesson.blocks, back]))
    introduction = Text(
        "Every value in these lessons was computed, and every proof checked, when the pages were written."
    )
    save_text(folder / "index.html", as_html_page("Eigenproof", [Heading("Eigenproof", 1), introduction, Links(pages)]))


def _check_names(topic: Topic, own: Mapping[str, Any]) -> None:
    known = dict.fromkeys(name for each in main_claims(topic) for name in each.claim.free_names)
    for name in (name for name in own if name not in known):
        others = (each.id for each in topic.statements if name in each.claim.free_names and not each.is_misstatement)
        pointer = "".join(f"; `verify explain {other}` has one" for other in islice(others, 1))
        raise InputError(f"this lesson has no variable {name}; it has {', '.join(known) or 'none'}{pointer}")


def _workings(run: Run, topic: Topic, own: dict[str, Any]) -> tuple[dict[str, list[Block]], list[Finding]]:
    """Each main claim on its example, by id; and the claims that the example refutes."""
    main, workings, refuted, chosen = main_claims(topic), {}, [], dict[str, Any]()
    spoken_of = [each for each in main if own.keys() & set(each.claim.free_names)]
    # What is chosen for the most demanding claim then serves the others too.
    for statement in sorted(main, key=lambda each: -len(each.claim.hypotheses)):
        claim, usual = statement.claim, usual_inputs(run, topic, statement)
        try:
            case = example_for(claim, usual | chosen, own)
        except InputError as error:
            if [statement] == spoken_of[:1]:
                raise
            note = [Text(f"Not shown on an example: {error}.", "unsure")] if own else []
            workings[statement.id] = [*note, *worked(statement, None)]
            continue
        rest = [each.name for each in claim.variables if each.name not in own and statement in spoken_of]
        chosen = {name: case.inputs[name] for name in rest} | chosen
        note = [Text(f"Chosen to go with your values: {', '.join(rest)}.", "faint")] if rest else []
        workings[statement.id] = [*note, *worked(statement, case)]
        if case.screen(claim).status is Status.FAILS and (ruling := case.settle(claim)).refutes:
            refuted.append(replace(refutation(claim, Witness(case, ruling)).finding, outcome=Verdict.FAIL))
    return workings, refuted


def _figure(routine: Routine) -> Block:
    try:
        figure = routine.function()
    except Exception as error:
        raise InputError(located(error, routine.function.__code__.co_filename)) from None
    if not isinstance(figure, Plot | Slider):
        raise InputError(f"the figure {routine.id} must return a Plot or a Slider")
    return figure
