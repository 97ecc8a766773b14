"""Run topics in worker processes: first their functions, then what each claim still needs."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from verify.claims.theorems.findings import findings
from verify.claims.theorems.loader import Topic
from verify.claims.theorems.log import Log, Record
from verify.claims.theorems.routines import Options, run_routine
from verify.claims.theorems.statements import Scrutiny, scrutinise
from verify.claims.theorems.theorem import Routine, Statement
from verify.evidence import Finding
from verify.workers import Job, Outcome, run_each

TIME_LIMIT = 120.0
MEGABYTES = 900
#: The slow ones first, so that the workers end together.
ROLES = ("simulation", "property", "edge case", "example", "exercise")


@dataclass
class Run:
    topics: Sequence[Topic]
    options: Options
    jobs: int | None = None
    time_limit: float = TIME_LIMIT
    progress: Callable[[int, int | None], None] | None = None
    logs: dict[Routine, Log] = field(default_factory=dict)
    scrutinies: dict[Statement, Scrutiny] = field(default_factory=dict)

    def perform(self, include: Callable[[Statement | Routine], bool] = lambda _: True) -> None:
        # Imported once here, where each worker would otherwise pay for them.
        import scipy.sparse  # noqa: F401

        import verify.arithmetic.exact
        import verify.claims.theorems.instance  # noqa: F401

        routines = [each for role in ROLES for topic in self.topics for each in topic.routines(role) if include(each)]
        statements = {each: topic for topic in self.topics for each in _needed(topic) if include(each)}
        total = len(routines) + len(statements)
        work: dict[Statement | Routine, Job] = {each: partial(run_routine, each, self.options) for each in routines}
        if any(each.role == "property" for each in routines):  # A claim is searched as far as they leave it untested.
            self._finish(work, total)
            work = {}
        records = {id(topic): self._records(topic) for topic in self.topics}
        tested = {each: records[id(topic)].get(each.id, Record()).floats.count for each, topic in statements.items()}
        slow_first = sorted(statements, key=lambda each: -len(each.steps))
        self._finish(
            {**{each: partial(scrutinise, each, self.options, tested[each]) for each in slow_first}, **work}, total
        )

    def _finish(self, work: Mapping[Statement | Routine, Job], total: int) -> None:
        for entry, outcome in run_each(work, self.jobs, self.time_limit, MEGABYTES):
            if isinstance(entry, Routine):
                self.logs[entry] = outcome.value or _stopped(entry, outcome)
            else:
                self.scrutinies[entry] = outcome.value or Scrutiny(shortfall=f"the check {outcome.reason}")
            if self.progress:
                self.progress(len(self.logs) + len(self.scrutinies), total)

    def _records(self, topic: Topic) -> dict[str, Record]:
        records: dict[str, Record] = defaultdict(Record)
        for routine in (each for each in topic.entries if isinstance(each, Routine) and each in self.logs):
            log = self.logs[routine]
            for name, record in log.records.items():
                records[name].merge(record)
            if routine.id in log.records:
                records[routine.id].unfinished += log.records[routine.id].doubts
            elif routine.role != "property":
                records[routine.id].merge(_borrowed(log))
        return dict(records)

    def findings(self, topic: Topic) -> list[Finding]:
        scrutinies = {each.id: self.scrutinies[each] for each in topic.statements if each in self.scrutinies}
        return findings(topic, self._records(topic), scrutinies)


def _needed(topic: Topic) -> list[Statement]:
    """Those to report, and those that their proofs may cite."""
    last_proof = max((i for i, each in enumerate(topic.statements) if each.steps and topic.reports(each.id)), default=0)
    return [each for i, each in enumerate(topic.statements) if topic.reports(each.id) or i < last_proof]


def _borrowed(log: Log) -> Record:
    """A function that checks only the theorem's claims stands or falls with those checks."""
    record = Record()
    for other in log.records.values():
        record.merge(other)
    record.exact = [f"{name} holds" for name, other in log.records.items() for _ in other.exact]
    return record


def _stopped(routine: Routine, outcome: Outcome) -> Log:
    log = Log(routine.id, routine.role)
    log.records[routine.id].doubts.append(f"it {outcome.reason}")
    return log
