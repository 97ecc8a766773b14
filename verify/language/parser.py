"""The statements of the language: `let`, `obtain`, `assume`, `show` and `claim`."""

import ast
import keyword
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches

from verify.evidence import InputError
from verify.language.claim import Claim, Hypothesis, Variable
from verify.language.decompositions import DECOMPOSITIONS
from verify.language.expressions import Reader, describe, parse_tree, usage_of
from verify.language.kinds import KINDS
from verify.language.nodes import Node, defined, from_size, obtained, size_name
from verify.language.signatures import Mismatch, read_signature
from verify.language.source import Source, Span, statements

_MOST_NAMES = 1000
_TOO_MANY_NAMES = f"a claim is limited to {_MOST_NAMES} names"
_STATEMENTS = "`let A: KIND`, `let x = ...`, `obtain U, D, V from svd(A)`, `assume ...` or `show ...`"
_EXAMPLE = "let A: psd(n); show trace(A) >= 0"


def parse_claims(text: str, origin: str = "", name: str = "claim") -> list[Claim | InputError]:
    """Every claim of a text, or what is wrong with it. Statements above the first `claim NAME` are shared."""
    shared: list[Span] = []
    groups: dict[str, list[Span]] = {}
    current = shared
    for span in statements(Source(text, origin)):
        if (word := _keyword(span))[0] != "claim":
            current.append(span)
        elif not word[1].text or word[1].text in groups:
            raise span.error("each `claim` needs a name of its own")
        else:
            current = groups[word[1].text] = []
    start = _extended(Claim(name), shared)
    if not groups:
        return [_complete(start, origin)]
    claims: list[Claim | InputError] = []
    for title, spans in groups.items():
        try:
            claims.append(_complete(_extended(replace(start, name=title), spans), f"{origin} {title}".strip()))
        except InputError as error:
            error.add_note(title)
            claims.append(error)
    return claims


def parse_claim(text: str) -> Claim:
    return _complete(extend(Claim(), text, bare_shows=False), "")


def extend(claim: Claim, text: str, bare_shows: bool = True) -> Claim:
    """The claim with more statements. With `bare_shows`, an expression on its own is a conclusion."""
    return _extended(claim, statements(Source(text)), bare_shows)


def parse_expression(text: str, claim: Claim) -> Node:
    spans = statements(Source(text))
    if len(spans) != 1:
        raise InputError(f"one expression was expected, not {text!r}")
    return _expression(spans[0], claim)


def _complete(claim: Claim, origin: str) -> Claim:
    if not claim.conclusions:
        raise InputError(f"{origin + ': ' if origin else ''}there is nothing to show; a claim looks like: {_EXAMPLE}")
    return claim


def _keyword(span: Span) -> tuple[str, Span]:
    found = re.match(r"(let|obtain|assume|show|claim)\b", span.text, re.IGNORECASE)
    return (found[0].lower(), span.part(found.end())) if found else ("", span)


def _extended(claim: Claim, spans: Iterable[Span], bare_shows: bool = False) -> Claim:
    for span in spans:
        word, rest = _keyword(span)
        if word == "let":
            claim = _let(claim, rest)
        elif word == "obtain":
            claim = _obtain(claim, rest)
        elif word == "assume":
            label = re.match(r"([^\W\d][\w-]*) *:", rest.text)
            node = _statement(rest.part(label.end()) if label else rest, claim)
            claim = replace(claim, hypotheses=(*claim.hypotheses, Hypothesis(node, label[1] if label else "")))
        elif word == "show" or (bare_shows and not word):
            claim = replace(claim, conclusions=(*claim.conclusions, _statement(rest, claim)))
        else:
            raise span.error(f"a statement is {_STATEMENTS}")
        if len(claim.sizes) + len(claim.variables) + len(claim.named) > _MOST_NAMES:
            raise span.error(_TOO_MANY_NAMES)
    return claim


def _expression(span: Span, claim: Claim) -> Node:
    return Reader(span, claim.readable_names).read(parse_tree(span))


def _statement(span: Span, claim: Claim) -> Node:
    node = _expression(span, claim)
    if node.shape is not None:
        raise span.error(f"this is {describe(node)}, not a statement: compare it with ==, <= or the like")
    return node


def _new_names(span: Span, taken: Iterable[str]) -> list[str]:
    # Python's parser reads names in this normal form.
    names = [unicodedata.normalize("NFKC", name.strip()) for name in span.text.split(",")]
    if len(names) > _MOST_NAMES:
        raise span.error(_TOO_MANY_NAMES)
    for place, name in enumerate(names):
        if keyword.iskeyword(name) or name == "pi":
            raise span.error(f"{name} is a reserved word: choose another name, such as {name}_ or a Greek letter")
        if not name.isidentifier():
            raise span.error("names are letters, digits and _, with commas between them")
        if name in taken or name in names[:place]:
            raise span.error(f"{name} is already in use, and a name is defined once", max(span.text.rfind(name), 0))
    return names


def _let(claim: Claim, span: Span) -> Claim:
    sign = re.search(r":=|[:=]", span.text)
    if not sign:
        raise span.error("write `let A: KIND` for a variable, or `let x = ...` to name a value")
    left, right = span.part(0, sign.start()), span.part(sign.end())
    if sign[0] == ":":
        return _declare(claim, left, right)
    name, *others = _new_names(left, claim.names)
    if others:
        raise left.error("`let x = ...` defines one name")
    return replace(claim, named=(*claim.named, defined(name, _expression(right, claim))))


def _declare(claim: Claim, left: Span, right: Span) -> Claim:
    arguments: list[ast.expr] = []
    match tree := parse_tree(right):
        case ast.Name("size"):
            taken = claim.names.keys() - {size.name for size in claim.sizes}
            return _with_sizes(claim, _new_names(left, taken))
        case ast.Name(name):
            pass
        case ast.Call(ast.Name(name), arguments, []):
            pass
        case _:
            name = right.text
    if name not in KINDS:
        near = "".join(f"did you mean {kind}? " for kind in get_close_matches(name.lower(), KINDS, 1))
        raise right.error(f"{name} is not a kind; {near}the kinds are size, {', '.join(KINDS)}")
    letters = KINDS[name].sizes.split()
    if len(arguments) != len(letters):
        raise right.error(f"write {name}({', '.join(letters)})" if letters else f"write {name}, without sizes")
    called = {part.func for part in ast.walk(tree) if isinstance(part, ast.Call)}
    mentioned = [part for arg in arguments for part in ast.walk(arg) if isinstance(part, ast.Name)]
    claim = _with_sizes(claim, [part.id for part in mentioned if part not in called and part.id not in claim.names])
    reader = Reader(right, claim.names)
    sizes = list(map(reader.size, arguments))
    for argument, size in zip(arguments, sizes, strict=True):
        if (-size).at_least(0):
            raise reader.error(argument, "a size is at least 1")
    new = [Variable(each, KINDS[name], tuple(map(from_size, sizes))) for each in _new_names(left, claim.names)]
    return replace(claim, variables=(*claim.variables, *new))


def _with_sizes(claim: Claim, names: Iterable[str]) -> Claim:
    return replace(claim, sizes=tuple(dict.fromkeys([*claim.sizes, *map(size_name, names)])))


def _obtain(claim: Claim, span: Span) -> Claim:
    usages = {
        key: f"obtain {', '.join(row.gives)} from {usage_of(row.name, read_signature(row.takes).parameters)}"
        for key, row in DECOMPOSITIONS.items()
    }
    if split := re.search(r"\bfrom\b", span.text):
        names, right = tuple(_new_names(span.part(0, split.start()), claim.names)), span.part(split.end())
        match parse_tree(right):
            case ast.Call(ast.Name(name), arguments, []):
                args = tuple(map(Reader(right, claim.readable_names).read, arguments))
                usages = {key: text for key, text in usages.items() if DECOMPOSITIONS[key].name == name} or usages
                for key in usages:
                    if DECOMPOSITIONS[key].name == name and len(DECOMPOSITIONS[key].gives) == len(names):
                        try:
                            bound = [obtained((key, names, place), args) for place in range(len(names))]
                        except Mismatch:
                            continue
                        return replace(claim, named=(*claim.named, *bound))
    raise span.error(f"write {', or '.join(usages.values())}")
