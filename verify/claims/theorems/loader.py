"""Find theorems: the built-in package and a user's own file alike."""

import importlib.util
import linecache
import os
import pkgutil
import re
import sys
import traceback
from collections import Counter
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from types import ModuleType

from verify.claims.theorems.theorem import DECLARED, Routine, Statement, Theorem
from verify.evidence import InputError

BUILT_IN = "theorems"

Named = str | os.PathLike[str] | Theorem


@dataclass(frozen=True)
class Topic:
    """One module's theorems."""

    name: str
    about: str
    entries: Sequence[Statement | Routine]
    #: If not empty, only these ids and those below them are reported.
    wanted: Sequence[str] = ()
    is_built_in: bool = False

    @property
    def statements(self) -> list[Statement]:
        return [each for each in self.entries if isinstance(each, Statement)]

    def routines(self, *roles: str) -> list[Routine]:
        return [each for each in self.entries if isinstance(each, Routine) and each.role in roles]

    @property
    def listed(self) -> dict[str, Statement | Routine]:
        """What gets a verdict of its own, by id."""
        found: dict[str, Statement | Routine] = {}
        for each in self.entries:
            if isinstance(each, Statement) or (each.role not in ("property", "figure") and each.id not in found):
                found[each.id] = each
        return {name: each for name, each in found.items() if self.reports(name)}

    def reports(self, name: str) -> bool:
        return not self.wanted or any(f"{name}.".startswith(f"{prefix}.") for prefix in self.wanted)


def built_in_names() -> list[str]:
    package = import_module(BUILT_IN)
    names = [module.name for module in pkgutil.iter_modules(package.__path__) if not module.name.startswith("_")]
    return [*package.FIRST, *(name for name in names if name not in package.FIRST)]


def load(*sources: Named) -> list[Topic]:
    """Built-in names, ids of claims, files and `Theorem` objects; with none, all that are built in."""
    topics: dict[object, Topic] = {}
    for source in sources or built_in_names():
        if isinstance(source, Theorem):
            topics[source] = Topic(source.name, "", source.entries)
        elif not isinstance(source, str) or source.endswith(".py") or os.sep in source:
            topics[Path(source).resolve()] = _from_file(Path(source))
        else:
            name, _, part = source.lower().partition(".")
            topic = _built_in(name, source)
            if part and not Topic(name, "", topic.entries, [source.lower()]).listed:
                raise _unknown(source, list(topic.listed))
            asked = topics[name].wanted if name in topics else None
            wanted = [*(asked or ()), source.lower()] if part and (asked is None or asked) else []
            topics[name] = Topic(name, topic.about, topic.entries, wanted, is_built_in=True)
    return list(topics.values())


def _unknown(name: str, known: list[str]) -> InputError:
    near = get_close_matches(name.lower(), known, 3, 0.5)
    hint = f"did you mean {' or '.join(near)}?" if near else f"there are: {', '.join(known)}."
    return InputError(f"there is no theorem {name}; {hint} `verify theorems --list` lists them all")


def _built_in(name: str, asked: str) -> Topic:
    if name not in built_in_names():
        raise _unknown(asked, built_in_names())
    module = import_module(f"{BUILT_IN}.{name}")
    for part in pkgutil.iter_modules(getattr(module, "__path__", [])):
        import_module(f"{module.__name__}.{part.name}")
    return _topic(module, name)


def _from_file(path: Path) -> Topic:
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    spec = importlib.util.spec_from_loader(f"_theorem_file_{len(sys.modules)}", None, origin=str(path))
    assert spec is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    module.__file__ = str(path)
    sys.path.insert(0, str(path.resolve().parent))
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(located(error, str(path))) from None
    finally:
        sys.path.remove(str(path.resolve().parent))
    return _topic(module, str(path))


def _topic(module: ModuleType, origin: str) -> Topic:
    theorems = [
        each for name, some in DECLARED.items() if f"{name}.".startswith(f"{module.__name__}.") for each in some
    ]
    theorems += [each for each in vars(module).values() if isinstance(each, Theorem)]
    entries = list(dict.fromkeys(entry for theorem in theorems for entry in theorem.entries))
    if not entries:
        raise InputError(f"{origin} has no Theorem with a claim or an example")
    claims = Counter(entry.id for entry in entries if isinstance(entry, Statement))
    if twice := [name for name, count in claims.items() if count > 1]:
        raise InputError(f"{origin} has two claims named {twice[0]}")
    return Topic(theorems[0].name, module.__doc__ or "", entries)


def located(error: BaseException, filename: str) -> str:
    """The error's message, with the last line of that file that it came through."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == filename]
    if isinstance(error, SyntaxError) and error.filename == filename:
        return f"{filename}, line {error.lineno}: {error.msg}"
    cause = str(error) if isinstance(error, InputError | AssertionError) else f"{type(error).__name__}: {error}"
    if lines and lines[-1] and (in_text := re.match(r"line \d+, column \d+: (.*\n(.*)\n.*)", cause)):
        # The place is counted within the claim's text, so find that line of text in the file.
        below = enumerate(linecache.getlines(filename)[lines[-1] - 1 :], lines[-1])
        cause, lines = in_text[1], [next((number for number, line in below if in_text[2].strip() in line), lines[-1])]
    return f"{filename}{f', line {lines[-1]}' if lines else ''}: {cause or 'an assertion failed'}"
