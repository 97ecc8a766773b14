"""The inputs of a run: a method's own families, variations that every method gets, and what Hypothesis draws.

A variation's docstring says what a failure that is confined to it suggests.
"""

import zlib
from collections.abc import Iterator
from functools import partial
from typing import Any, cast

import numpy as np

from verify.conformance.inputs.designs import PATTERNS, Draw, Structure
from verify.conformance.model import FULL_REACH, Array, Case, Inputs, Suite
from verify.conformance.options import Options
from verify.methods.inputs import EPS

ORDINARY = "ordinary"
REORDERED = "reordered"
VARIED_SHAPES = "varied shapes"
#: The ordinary inputs and their variations.
COMMON_FAMILIES = (ORDINARY, REORDERED, "repeated calls", "scaled", "offset", "memory order")

_DRAWN = 40
#: Entries are up to 2^4 before they are scaled.
_HEADROOM = 4
#: The largest entries of integer inputs. Squares overflow the type at the last of each, and fourth powers before.
_MAGNITUDES = {"int8": (100,), "uint8": (250,), "int16": (100, 3e4), "int32": (1e3, 1e5), "int64": (1e5, 1e10)}


def cases_for(suite: Suite, options: Options) -> list[Case]:
    """The ordinary family comes first, and the one whose overflows could spoil later calls comes last."""
    structures = _structures(options.seed)
    found = list(_floats(suite, options, structures, np.float64))
    ordinary = [case.inputs for case in found if case.family == ORDINARY]
    for dtype in options.dtypes:
        if dtype == "float32":
            found += _floats(suite, options, structures[::2], np.float32)
        else:
            rounders = [partial(_rounded, dtype=dtype, largest=largest) for largest in _MAGNITUDES[dtype]]
            found += [Case(dtype, suite.changed(inputs, rounder)) for rounder in rounders for inputs in ordinary]
    beyond = extreme_scales(suite, ordinary[0])
    return found + [Case(_name(extreme_scales), inputs, advisory=not options.strict) for inputs in beyond]


def suspicion(suite: Suite, family: str) -> str:
    """What a failure that is confined to this family suggests."""
    texts = {
        _name(source): source.__doc__ or "" for source in (*suite.families, *_VARIATIONS, varied_shapes, extreme_scales)
    }
    return " ".join(texts.get(family.removesuffix(" (float32)"), "").split())


def _floats(suite: Suite, options: Options, structures: list[Structure], dtype: Any) -> Iterator[Case]:
    eps = float(np.finfo(dtype).eps)

    def draw(name: str) -> Draw:  # One stream a family, so that a new family leaves the others' inputs alone.
        return Draw(np.random.default_rng([options.seed, zlib.crc32(name.encode())]), eps, options.strict)

    def case(name: str, inputs: Inputs, layout: str = "C") -> Case:
        typed = suite.changed(inputs, lambda matrix: np.ascontiguousarray(matrix, dtype))
        return Case(name if eps == EPS else f"{name} (float32)", typed, layout)

    ordinary = list(suite.ordinary(draw(ORDINARY)))
    yield from (case(ORDINARY, inputs) for inputs in ordinary)
    for variation in _VARIATIONS:
        yield from (case(_name(variation), inputs) for inputs in variation(suite, draw(_name(variation)), ordinary))
    for layout in ("F", "strided", "reversed"):
        yield from (case("memory order", inputs, layout) for inputs in (ordinary[0], ordinary[-1]))
    for family in suite.families:
        yield from (case(_name(family), inputs) for inputs in family(draw(_name(family))))
    yield from (case(VARIED_SHAPES, *varied) for varied in varied_shapes(suite, draw(VARIED_SHAPES)))
    stream = draw("drawn")
    for structure in structures:
        inputs = suite.build(stream, structure)
        if suite.centres and structure.offset:
            inputs = suite.changed(inputs, partial(_shifted, draw=stream, exponent=structure.offset))
        yield case("drawn", _scaled(suite, stream, inputs, structure.scale))


def reordered(suite: Suite, draw: Draw, ordinary: list[Inputs]) -> Iterator[Inputs]:
    """The answer depends on the order of the rows or the columns, or on which block comes first."""
    for inputs in ordinary:
        for axis, size in suite.sizes(inputs).items():
            inputs = suite.taken(inputs, axis, draw.rng.permutation(size))
        yield inputs | dict(zip(suite.matrices, (inputs[name] for name in reversed(suite.matrices)), strict=True))


def repeated_calls(suite: Suite, draw: Draw, ordinary: list[Inputs]) -> Iterator[Inputs]:
    """Something is remembered by the input's shape, its place in memory, or some of its entries."""
    first = ordinary[0]
    yield from (first, first, next(suite.ordinary(draw)), first)
    for name in suite.matrices:
        for place in (-1, min(first[name].shape) // 2):
            nudged = first[name].copy()
            nudged[place, place] += 0.01
            yield first | {name: nudged}


def scaled(suite: Suite, draw: Draw, ordinary: list[Inputs]) -> Iterator[Inputs]:
    """A threshold or an added constant is absolute, or a power of the data overflows."""
    for place, exponent in enumerate((-7, -14, -24, -40, -70, -FULL_REACH, 10, 30, 70, FULL_REACH)):
        for inputs in (ordinary[0], ordinary[1 + place % (len(ordinary) - 1)]):
            yield _scaled(suite, draw, inputs, exponent)


def offset(suite: Suite, draw: Draw, ordinary: list[Inputs]) -> Iterator[Inputs]:
    """The means are removed too late, or not at all."""
    for exponent in (6, 13, 20, 27) if suite.centres else ():
        for inputs in ordinary[:: 1 if exponent == 20 else 2]:
            yield suite.changed(inputs, partial(_shifted, draw=draw, exponent=exponent))
    nearly_centred = suite.changed(ordinary[0], lambda matrix: matrix - matrix.mean(axis=0))
    for exponent in (-8, -14, -30) if suite.centres else ():
        yield suite.changed(nearly_centred, partial(_shifted, draw=draw, exponent=exponent))


def varied_shapes(suite: Suite, draw: Draw) -> Iterator[tuple[Inputs, str]]:
    """Separate code for inputs of this shape is wrong, or depends on their scale, their means or their layout."""
    for inputs in suite.shapes(draw):
        yield inputs, "F"
        for exponent in (-70, 70):
            yield _scaled(suite, draw, inputs, exponent), "C"
        if suite.centres:
            yield suite.changed(inputs, partial(_shifted, draw=draw, exponent=22)), "C"


def extreme_scales(suite: Suite, inputs: Inputs) -> Iterator[Inputs]:
    """A high power of the data leaves the range of floats."""
    for exponent in (_HEADROOM - FULL_REACH, FULL_REACH - _HEADROOM) if suite.reach < FULL_REACH else ():
        yield suite.changed(inputs, partial(np.multiply, 2.0**exponent))


_VARIATIONS = (reordered, repeated_calls, scaled, offset)


def _name(source: Any) -> str:
    return str(source.__name__).replace("_", " ")


def _scaled(suite: Suite, draw: Draw, inputs: Inputs, exponent: int) -> Inputs:
    """The inputs times 2^exponent, or as near to that as the method's reach and the type's range allow."""
    low, high = _HEADROOM - suite.reach, suite.reach - _HEADROOM
    if draw.eps != EPS:
        low, high = -min(26, suite.reach // 8), min(20, suite.reach // 12)
    return suite.changed(inputs, partial(np.multiply, 2.0 ** np.clip(exponent, low, high)))


def _shifted(matrix: Array, draw: Draw, exponent: int) -> Array:
    levels = draw.rng.uniform(0.5, 1, matrix.shape[1]) * draw.rng.choice([-1, 1], matrix.shape[1])
    return np.asarray(matrix + levels * np.abs(matrix).max() * draw.power(exponent))


def _rounded(matrix: Array, dtype: str, largest: float) -> Array:
    matrix = matrix - matrix.min() if dtype == "uint8" else matrix
    return np.asarray(np.rint(matrix * (largest / np.abs(matrix).max())), dtype)


def _structures(seed: int) -> list[Structure]:
    from hypothesis import HealthCheck, given, settings
    from hypothesis import strategies as st

    found: list[Structure] = []
    structures = st.builds(
        Structure,
        spare_rows=st.integers(0, 3) | st.integers(0, 40),
        columns=st.integers(1, 9),
        other=st.integers(1, 5),
        pattern=st.sampled_from(PATTERNS),
        scale=st.sampled_from([0, 0, 0, 0, -50, -12, 9, 45]),
        offset=st.sampled_from([0, 0, 0, 4, 12, 20]),
    )

    @settings(database=None, deadline=None, suppress_health_check=list(HealthCheck))
    @given(structures)
    def collect(drawn: Structure) -> None:
        found.append(drawn)

    # Hypothesis's own generator first parses every loaded source file for constants. That is slow, and would make the
    # inputs depend on the code under test; so its choices are made from our seed.
    rng, test = np.random.default_rng(seed), cast(Any, collect)
    for _ in range(_DRAWN):
        test.hypothesis.fuzz_one_input(rng.bytes(256))
    return found
