"""Which squares are worth offering to the solver."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, combinations_with_replacement, product

from verify.language.sizes import ONE, SCALAR, Shape
from verify.proof.algebra import Monomial, Poly, is_integer_valued, rotations
from verify.proof.kernel import UNIT, Knowledge, Square
from verify.proof.search.cone import Family
from verify.proof.search.equations import atoms_of, degree, letters_of, term
from verify.proof.search.rewriting import System

#: By level: how many inequalities are multiplied in pairs, and how large a basis may be.
_PAIRED = (0, 14, 24)
_BASIS = (0, 14, 24)
_WEIGHTS = 5


class Offer:
    """Level 0 adds inequalities up; level 1 multiplies them and squares what the goal mentions; level 2 reaches on."""

    def __init__(self, system: System, knowledge: Knowledge, focus: Sequence[Square], level: int) -> None:
        self.system, self.knowledge, self.focus, self.level = system, knowledge, focus, level
        self.targets = [square.value() for square in focus]
        self.reduced = [system.normal_form(target) for target in self.targets]
        self.scalars = {sign: system.normal_form(sign) for sign in knowledge.signs if sign.shape == SCALAR}
        self.related = self._by_relevance()
        # A bound on a norm is settled on its square, so what its products reduce to is part of the goal too.
        roots = [sign for sign in self.related if len(sign.terms) == 1 and system.linked(atoms_of([sign]))]
        products = (system.normal_form(form * root) for form in self.reduced for root in roots[:_WEIGHTS])
        self.reduced += [form for form in products if any(len(atom) > 1 for atom in atoms_of([form]))]

    def families(self, with_squares: bool) -> list[Family]:
        singles = [Square((), UNIT), *self.focus, *(Square((sign,), UNIT) for sign in self.scalars)]
        paired = combinations_with_replacement(self.related[: _PAIRED[self.level]], 2)
        singles += [Square(pair, UNIT) for pair in paired]
        found = [self._family(square, [square.Z]) for square in dict.fromkeys(singles)]
        if with_squares:
            found += self._squared()
        for family in found:  # Rules found on the way may apply to earlier products.
            family.products = {place: self.system.normal_form(poly) for place, poly in family.products.items()}
        return found

    def _by_relevance(self) -> list[Poly]:
        """Inequalities that share scalars with the goal, then with those, and so on; sizes connect nothing."""
        reached, order = set(atoms_of(self.reduced)), dict[Poly, None]()
        while True:
            reached.update(self.system.linked(reached))
            atoms = {sign: atoms_of([form]).keys() for sign, form in self.scalars.items() if sign not in order}
            near = sorted((sign for sign in atoms if atoms[sign] & reached), key=lambda s: len(atoms[s] - reached))
            if not near:
                return list({self.scalars[sign]: sign for sign in sorted(order, key=self.knowledge.signs.get)}.values())  # type: ignore[arg-type]
            order |= dict.fromkeys(near[: _PAIRED[self.level] - len(order)])
            if len(order) >= _PAIRED[self.level]:
                reached = set()
            else:
                reached.update(atom for sign in near for atom in atoms[sign])

    def _product(self, pattern: Square, first: Poly, second: Poly) -> Poly:
        value = replace(pattern, scalars=(), Z=first).value(second)
        for scalar in pattern.scalars:
            value = value * self.scalars.get(scalar, scalar)
        return self.system.normal_form(value)

    def _family(self, pattern: Square, basis: list[Poly]) -> Family:
        places = combinations_with_replacement(range(len(basis)), 2)
        return Family(pattern, basis, {(i, j): self._product(pattern, basis[i], basis[j]) for i, j in places}, False)

    def _squared(self) -> Iterator[Family]:
        mentioned = letters_of([*self.targets, *self.reduced]).keys()
        forms = [*self.reduced, *(self.scalars[sign] for sign in self.related)]
        present = {monomial for form in forms for monomial in form.terms}
        most = max((degree(monomial) for form in self.reduced for monomial in form.terms), default=0) + 2
        matrices = [sign for sign in self.knowledge.signs if sign.shape != SCALAR]
        is_idle = not any(form.terms for form in self.reduced)  # Then the goal no longer says what matters.
        middles = [sign for sign in matrices if self.level > 1 or is_idle or mentioned & letters_of([sign]).keys()]
        plain = [sign for sign in self.related if all(len(atom) == 1 for atom in atoms_of([self.scalars[sign]]))]
        near = [sign for sign in plain if not mentioned.isdisjoint(letters_of([sign]))]
        # A ridge's penalty is seen only inside an inverse.
        far = [sign for sign in self.scalars if self.level > 1 and len(sign.terms) == 1 and not is_integer_valued(sign)]
        weights = [(), *((sign,) for sign in list(dict.fromkeys(near + far))[:_WEIGHTS])]

        def promising(pattern: Square, Z: Poly) -> bool:
            square = self._product(pattern, Z, Z)
            if not square.terms:
                return bool(self.system.normal_form(self.knowledge.vanishing_part(replace(pattern, Z=Z))).terms)
            is_small = self.level > 1 and all(degree(monomial) <= most for monomial in square.terms)
            return is_small or not present.isdisjoint(square.terms)

        for (rows, columns), candidates in self._candidates().items():
            lefts = [UNIT, *(sign for sign in middles if sign.shape[0] is rows)]
            rights = [UNIT, *(sign for sign in middles if sign.shape[0] is columns)]
            for left, right, scalars in product(lefts, rights, weights):
                # Transposing the basis swaps the two sides, so half of the patterns are enough.
                if (left is UNIT and right is not UNIT) or (left is right is UNIT and rows is ONE is not columns):
                    continue
                if right is not UNIT and scalars:
                    continue
                pattern = Square(scalars, candidates[0], left, right)
                if basis := [each for each in candidates if promising(pattern, each)]:
                    yield self._family(pattern, basis[: _BASIS[self.level]])

    def _candidates(self) -> dict[Shape, list[Poly]]:
        """Pieces of the goal's monomials, in normal form, by shape, the short ones first."""
        sources = [*self.reduced, *self.targets, *(self.scalars[sign] for sign in self.related if self.level > 1)]
        pieces: dict[Poly, None] = {}
        for monomial in dict.fromkeys(monomial for poly in sources for monomial in poly.terms):
            pieces |= dict.fromkeys(some := list(_pieces(monomial)))
            self.system.effort.spend(len(some))
        if self.level > 1:
            letters = [Poly.of(each) for each in letters_of([*sources, *self._neighbours(sources)])]
            short = sorted(pieces, key=lambda piece: degree(next(iter(piece.terms))))[:40]
            pieces |= {each * piece: None for each in letters for piece in short if each.shape[1] is piece.shape[0]}
        by_shape: dict[Shape, dict[Monomial, None]] = defaultdict(dict)
        for piece in pieces:
            by_shape[piece.shape] |= dict.fromkeys(self.system.normal_form(piece).terms)
        return {
            shape: [term(word, scalars, size=shape[0]) for scalars, word in sorted(found, key=degree)[:60]]
            for shape, found in by_shape.items()
            if found
        }

    def _neighbours(self, sources: list[Poly]) -> list[Poly]:
        mentioned = letters_of(sources).keys()
        known = [*(sign for sign in self.knowledge.signs if sign.shape != SCALAR), *self.knowledge.zeros]
        return [poly for poly in known if mentioned & letters_of([poly]).keys()][:12]


def _pieces(monomial: Monomial) -> Iterator[Poly]:
    """Some of its scalars, times a stretch of one of the others."""
    scalars = monomial[0]
    for count in range(min(len(scalars), 3) + 1):
        for chosen in dict.fromkeys(combinations(scalars, count)):
            yield term((), chosen)
            for atom in scalars if count < len(scalars) else ():
                for word in rotations(atom) if len(atom) > 1 or atom[0].rows is not ONE else ():
                    yield term((), chosen, size=word[0].rows)
                    for end in range(1, len(word) + 1):
                        inner_ones = sum(each.columns is ONE for each in word[:end]) + (word[0].rows is ONE)
                        if inner_ones < 2:
                            yield term(word[:end], chosen)
