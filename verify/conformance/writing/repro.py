"""A script that shows one failure with NumPy and the target alone. It exits 1 while the fault is there, and then 0."""

import inspect
import os
import pickle
import sys
import textwrap
from pathlib import Path
from string import Template
from typing import Any

from verify.conformance.model import THRESHOLD, Suite, needed_keys
from verify.conformance.options import Options
from verify.conformance.targets.answers import as_arrays, changed_arguments, laid_out, refilled, usable
from verify.conformance.targets.estimators import as_function
from verify.conformance.targets.naming import Target, is_estimator, load_object
from verify.conformance.targets.program import Program
from verify.conformance.verdicts.trials import Trial, worst_ratio
from verify.conformance.writing.bundling import Bundle
from verify.evidence import Finding, InputError
from verify.saving import save_text

_SCRIPT = Template("""$header

$definitions


import faulthandler
import random
import sys
from pathlib import Path

# The failing call comes last. Each is (arguments, memory layout).
CALLS = $calls
# The truth about it.
KNOWN = $known
sys.path += $search_path
try:
    TARGET = $target
except Exception as error:
    print(f"error: {error}", file=sys.stderr)
    sys.exit(2)

faulthandler.enable()
faulthandler.dump_traceback_later($seconds, exit=True)
ARGUMENTS, RETURNED = [], None
for INPUTS, LAYOUT in CALLS:
    ARGUMENTS = $refilled(ARGUMENTS, [$laid_out(value, LAYOUT) for value in INPUTS.values()])
    EARLIER, BEFORE = RETURNED, repr($as_arrays(RETURNED))
    random.seed($seed)
    np.random.seed($seed % 2**32)
    try:
        RETURNED = TARGET(*ARGUMENTS)
    except (Exception, SystemExit) as error:
        if INPUTS is CALLS[-1][0] and (not KNOWN.degenerate or $crashed):
            raise RuntimeError("FAULT: no answer") from error
        RETURNED = None

ANSWER, FLAWS = $usable($as_arrays(RETURNED), $shapes, $required, KNOWN)
print("input:", INPUTS, "returned:", RETURNED, sep="\\n")
print("right:", {key: value for key, (value, _) in KNOWN.expected.items()})
$verdict
print(f"FAULT: {FAULT}" if FAULT else "ok")
sys.exit(1 if FAULT else 0)
""")

_MEASURED = Template("""np.seterr(all="ignore")
FAULT = RETURNED is not None and FLAWS
if not FAULT and all(key in ANSWER for key in $needs):
    RATIO, ERROR = $worst_ratio($check(ANSWER, KNOWN), $declared) or (0, 0)
    FAULT = RATIO > $threshold and f"relative error {ERROR:.3g}, error ratio {RATIO:.3g} where $threshold is allowed"
""")


def write(folder: Path, suite: Suite, target: Target, options: Options, finding: Finding, witness: Trial) -> Path:
    bundle = Bundle()
    said = (
        f"{suite.name}, {target.label}: the check '{finding.id}' fails. {finding.extra['description']} {finding.reason}"
    )
    helpers: list[Any] = [refilled, laid_out, as_arrays, usable]
    fields = {
        # As comments, and one line at a time, so that nothing in a name or a message can become code.
        "header": "\n".join(f"# {line}" for line in textwrap.wrap(ascii(said)[1:-1].replace("\\'", "'"), 110)),
        "calls": bundle.literal([(case.inputs, case.layout) for case in (*witness.earlier, witness.case)]),
        "known": bundle.literal(witness.known),
        "target": _target(bundle, folder, suite, target),
        "search_path": [os.path.abspath(each) for each in os.environ.get("PYTHONPATH", "").split(os.pathsep) if each],
        "seconds": min(options.time_limit, 1e6),
        "seed": options.seed,
        "crashed": witness.reply.ending == "crash",
        "shapes": suite.answer_shapes(witness.case.inputs),
        "required": suite.required,
        "verdict": _verdict(bundle, suite, options, witness.readings[finding.id].through or finding.id),
        **{helper.__name__: bundle.literal(helper) for helper in helpers},
    }
    path = folder / f"{suite.name}_{finding.id}.py"
    save_text(path, _SCRIPT.substitute(fields, definitions=bundle.source()))
    return path


def _verdict(bundle: Bundle, suite: Suite, options: Options, name: str) -> str:
    if name == "input_unchanged":
        return f"FAULT = [f'{{name}} changed' for name in {bundle.literal(changed_arguments)}(INPUTS, ARGUMENTS)]"
    if name == "stateless":
        return "FAULT = repr(as_arrays(EARLIER)) != BEFORE and 'the answer of the call before has changed'"
    for check in (check for check in suite.checks if check.__name__ == name):
        return _MEASURED.substitute(
            check=bundle.literal(check),
            needs=needed_keys(check),
            worst_ratio=bundle.literal(worst_ratio),
            declared=options.tolerance,
            threshold=THRESHOLD,
        )
    return "FAULT = FLAWS if RETURNED is not None or not KNOWN.degenerate else None"


def _target(bundle: Bundle, folder: Path, suite: Suite, target: Target) -> str:
    source, loaded = target.source, target.load(suite)
    if isinstance(loaded, Program):
        words = bundle.literal(loaded.words)
        if target.adapter:
            script = Path(loaded.words[-2])
            save_text(folder / script.name, script.read_text(encoding="utf-8"))
            words = f"{loaded.words[:-2]} + [str(Path(__file__).with_name({script.name!r})), {loaded.words[-1]!r}]"
        return f"{bundle.literal(Program)}({words}, {suite.name!r}, {loaded.arguments}, {loaded.dimensions})"
    if target.adapter:
        return bundle.literal(loaded)
    found = load_object(source, os.getcwd()) if isinstance(source, str) else source
    expression = _reference(bundle, source if isinstance(source, str) else found, target.label)
    if is_estimator(found):
        return f"{bundle.literal(as_function)}({expression}, {bundle.literal(suite.estimator)})"
    return expression


def _reference(bundle: Bundle, found: Any, label: str) -> str:
    if inspect.isfunction(found) and "<" not in found.__qualname__:
        module = sys.modules.get(found.__module__)
        in_package = getattr(module, "__package__", None) or not os.path.isfile(found.__code__.co_filename)
        found = f"{found.__module__ if in_package else found.__code__.co_filename}:{found.__qualname__}"
    if isinstance(found, str):
        return f"{bundle.literal(load_object)}({found!r}, {os.getcwd()!r})"
    try:
        return f"__import__('pickle').loads({pickle.dumps(found)!r})"
    except (pickle.PicklingError, AttributeError, TypeError):
        raise InputError(f"a script cannot import {label}: define it at the top level of a file") from None
