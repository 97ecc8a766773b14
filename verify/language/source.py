"""Claim text as statements that remember where they stood, so that an error can point at the place."""

import re
from dataclasses import dataclass

from verify.evidence import InputError

MOST_CHARACTERS = 200_000
MOST_NESTING = 100
_MOST_DIGITS = 4000

_TYPESET = {
    **dict.fromkeys("−–—‐‑", "-"), **dict.fromkeys("×·⋅∗", "*"), **dict.fromkeys("“”″", '"'),
    **dict.fromkeys("≤⩽≦", "<="), **dict.fromkeys("≥⩾≧", ">="), "≠": "!=", "÷": "/", "ᵀ": ".T", "⊤": ".T", "π": "pi",
    **dict.fromkeys("‘’′", "'"), "∧": " and ", "∨": " or ", "¬": " not ", "\ufeff": "", "\u200b": "",
}  # fmt: skip
_SUPERSCRIPTS = dict(zip("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789", strict=True))
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Source:
    text: str
    origin: str = ""

    def error(self, offset: int, message: str) -> InputError:
        start = self.text.rfind("\n", 0, offset) + 1
        line, column = self.text[start:].partition("\n")[0].rstrip("\r").replace("\t", " "), offset - start
        place = f"line {self.text.count(chr(10), 0, offset) + 1}, column {column + 1}"
        first = max(column - 70, 0)
        excerpt = f"    {line[first : first + 110]}\n    {' ' * (column - first)}^"
        return InputError(f"{self.origin + ', ' if self.origin else ''}{place}: {message}\n{excerpt}")


@dataclass(frozen=True)
class Span:
    """A piece of a statement in plain characters, with the place in the source of each one."""

    text: str
    offsets: tuple[int, ...]
    source: Source

    def part(self, start: int, end: int | None = None) -> "Span":
        piece = self.text[start:end]
        start += len(piece) - len(piece.lstrip())
        text = piece.strip()
        return Span(text, self.offsets[start : start + len(text) + 1], self.source)

    def error(self, message: str, at: int = 0) -> InputError:
        return self.source.error(self.offsets[min(at, len(self.offsets) - 1)], message)


def statements(source: Source) -> list[Span]:
    """Split at `;`, and at a newline outside brackets; drop comments; spell typeset signs in ASCII."""
    if len(source.text) > MOST_CHARACTERS:
        raise InputError(f"the text is longer than the limit of {MOST_CHARACTERS:,} characters")
    found: list[Span] = []
    text: list[str] = []
    offsets: list[int] = []
    opened: list[int] = []
    plain = re.sub(r"#[^\n]*", lambda comment: " " * len(comment[0]), source.text) + ";"
    if long := next((run for run in re.finditer(r"[\d_.]+", plain) if len(run[0]) > _MOST_DIGITS), None):
        raise source.error(long.start(), f"this number is longer than the limit of {_MOST_DIGITS} digits")
    for offset, character in enumerate(plain):
        if character == ";" and opened:
            advice = "; a matrix is written [[1, 2], [3, 4]]" if plain[opened[-1]] == "[" else ""
            raise source.error(opened[-1], f"this {plain[opened[-1]]} is not closed before the statement ends{advice}")
        if character in ";\n" and not opened:
            found.append(Span("".join(text), (*offsets, offset), source).part(0))
            text, offsets = [], []
            continue
        if character in _CLOSERS:
            opened.append(offset)
            if len(opened) > MOST_NESTING:
                raise source.error(offset, f"brackets nest deeper than the limit of {MOST_NESTING}")
        elif character in _CLOSERS.values() and (not opened or _CLOSERS[plain[opened.pop()]] != character):
            raise source.error(offset, f"this {character} closes no bracket")
        if character in _SUPERSCRIPTS:
            before, after = (plain[offset + step] not in _SUPERSCRIPTS for step in (-1, 1))
            spelled = "**(" * before + _SUPERSCRIPTS[character] + ")" * after
        else:
            spelled = " " if character.isspace() else _TYPESET.get(character, character)
            if spelled == character and not character.isprintable():
                raise source.error(offset, f"the character {character!a} cannot be part of a claim")
        text += spelled
        offsets += [offset] * len(spelled)
    return [span for span in found if span.text]
