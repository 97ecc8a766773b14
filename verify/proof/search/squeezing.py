"""Close a branch, or learn new equations in it, from a sum of squares that vanishes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from verify.language.sizes import SCALAR
from verify.proof.algebra import Poly, is_integer_valued, total, transposed
from verify.proof.kernel import UNIT, Knowledge, Square, Squeeze
from verify.proof.search.branch import Branch
from verify.proof.search.cone import Family, vanishing_sum
from verify.proof.search.equating import COMPLETION
from verify.proof.search.equations import Equation, is_root, term
from verify.proof.search.rewriting import System
from verify.proof.search.squares import Offer

#: (level, with squares of matrices), the cheapest first.
_OFFERS = ((0, False), (1, False), (1, True), (2, True))
_MOST_TERMS_TO_SQUARE = 15
_MOST_MULTIPLIERS = 4


def squeeze(branch: Branch, level: int) -> bool:
    """Say whether anything new was learnt."""
    offers = (offer for offer in _OFFERS if offer[0] <= level)
    return any(_squeeze(branch, branch.system.copy(), branch.knowledge, *offer) for offer in offers)


def close_by_sizes(branch: Branch) -> bool:
    """Linear reasoning about sizes alone, which is quick enough to try on every side condition."""
    knowledge, system = branch.knowledge, System(branch.effort)
    for poly in filter(is_integer_valued, knowledge.zeros):
        system.add(Equation(poly))
    system.complete(*COMPLETION[0])
    if system.contradiction:
        branch.write(system.contradiction)
    elif not any(branch.derive(poly, system) for poly in knowledge.nonzeros):
        signs = {sign: strict for sign, strict in knowledge.signs.items() if is_integer_valued(sign)}
        _squeeze(branch, system, replace(knowledge, signs=signs), 0, with_squares=False)
    return knowledge.absurd


def _squeeze(branch: Branch, system: System, knowledge: Knowledge, level: int, with_squares: bool) -> bool:
    focus = [Square((sign,), UNIT) for sign in branch.supposed_signs if sign in knowledge.signs]
    focus += _further_focus(branch, system) if level else []
    focus += _with_multipliers(branch, system) if level > 1 else []

    def vanishing_part(family: Family) -> Poly:
        return branch.knowledge.vanishing_part(replace(family.pattern, Z=family.basis[0]))

    def contradicts(family: Family) -> bool:
        return family.basis == [UNIT] and bool(vanishing_part(family).number)

    def is_news(family: Family) -> bool:
        matters = family.pattern in focus or family.pattern.left is not UNIT
        return matters and bool(system.normal_form(vanishing_part(family)).terms)

    families = Offer(system, knowledge, focus, level).families(with_squares)
    for is_wanted in (contradicts, is_news):
        squares = vanishing_sum([replace(family, wanted=is_wanted(family)) for family in families], branch.effort)
        if squares and branch.derive(total([square.value() for square in squares]), system):
            branch.add(Squeeze(tuple(squares)))
            return True
    return False


def _with_multipliers(branch: Branch, system: System) -> Iterator[Square]:
    """Cauchy and Schwarz's inequality for traces is a sum of squares only once it is multiplied by one of its norms."""
    for sign in branch.supposed_signs:
        products = (scalars for scalars, _ in system.normal_form(sign).terms if len(scalars) == 2)
        for atom in islice(dict.fromkeys(atom for scalars in products for atom in scalars), _MOST_MULTIPLIERS):
            half, first = len(atom) // 2, term(atom[:1])
            if len(atom) == 1 and first.shape != SCALAR and first in branch.knowledge.signs:
                yield Square((sign,), Poly.constant(1, first.shape[0]), first)
            elif half and atom[:half] == transposed(atom[half:]):
                yield Square((sign,), term(atom[half:]))


def _further_focus(branch: Branch, system: System) -> Iterator[Square]:
    """Supposed inequalities without denominators or roots, and the squared norm of what is supposed nonzero."""
    positive = [sign for sign, strict in branch.knowledge.signs.items() if strict and sign.shape == SCALAR]
    reciprocals = [f for f in branch.translation.applications if f.function == "inv" and f.arguments[0] in positive]
    for sign in branch.supposed_signs:
        products = [scalars for scalars, _ in system.normal_form(sign).terms]
        powers = {f.arguments[0]: max((each.count((f.letter,)) for each in products), default=0) for f in reciprocals}
        if denominators := [denominator for denominator, power in powers.items() for _ in range(power)]:
            yield Square((sign, *denominators), UNIT)
        for factors in ([term((), (atom,)) for atom in each] for each in products if sum(map(is_root, each)) > 1):
            if all(factor in branch.knowledge.signs for factor in factors):  # A product of roots: square both sides.
                yield from (Square((sign, sign), UNIT), Square((sign, *factors), UNIT))
    for rest in map(system.normal_form, branch.supposed_nonzero):
        if len(rest.terms) <= _MOST_TERMS_TO_SQUARE:
            yield Square((), rest)
            yield from (Square((sign,), rest) for sign in positive if not system.normal_form(sign * rest).terms)
