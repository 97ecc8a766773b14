"""The judge without its processes, and with each truth computed once: quick enough for many implementations."""

import warnings
from functools import cache
from types import SimpleNamespace

import numpy as np
from threadpoolctl import threadpool_limits

from verify.conformance import OutOfScope
from verify.conformance.inputs.cases import cases_for
from verify.conformance.model import Suite
from verify.conformance.options import Options
from verify.conformance.suites import suite_for
from verify.conformance.targets.answers import as_arrays, laid_out
from verify.conformance.targets.calling import Reply
from verify.conformance.verdicts.judging import Judge


class Remembering(Suite):
    def known(self, case, strict, convention):
        key = (case, strict, *convention.values())
        if key not in self.truths:
            self.truths[key] = super().known(case, strict, convention)
        return self.truths[key]


@cache
def prepared(method, options):
    suite = Remembering(**vars(suite_for(method)) | {"remark": None})
    vars(suite)["truths"] = {}
    return suite, cases_for(suite, options)


def trials(method, function, only=None, **options):
    def call(case, time_limit):
        try:
            return Reply(
                "answer", arrays=as_arrays(function(*(laid_out(x, case.layout) for x in case.inputs.values())))
            )
        except OutOfScope:
            return Reply("out of scope")
        except Exception as error:
            return Reply("exception", repr(error))

    suite, cases = prepared(method, Options(**options | {"tolerance": 0.0}))
    judge = Judge(suite, SimpleNamespace(call=call, history=[], restartable=False), Options(**options))
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"), threadpool_limits(1):
        judge.run([case for case in cases if not only or case.family in only])
    return judge.trials


def failures(method, function, **options):
    """For each check that fails, the families on which it does."""
    found = {}
    for trial in trials(method, function, **options):
        for check in trial.failures:
            found.setdefault(check, set()).add(trial.case.family)
    return found
