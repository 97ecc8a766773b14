"""Compute the frames that a convention gives, sharing the steps that conventions have in common."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeVar

import numpy as np

from verify.evidence import InputError
from verify.methods.factoring import principal_axes
from verify.methods.inputs import EPS, Floats
from verify.tables.analyses import enclosures
from verify.tables.analyses.conventions import COVARIANCE, Convention, Extraction, Rotation, Scaling
from verify.tables.analyses.frames import Frame, PrintedRows, Scaled
from verify.tables.analyses.iterations import NoisyFactors
from verify.tables.analyses.source import Source
from verify.tables.balls import Ball

#: Iterations that run to their end still leave this much, relative to the largest loading.
_CONVERGED = 1e-9

T = TypeVar("T")


class Solver:
    def __init__(
        self, source: Source, split: int, observed: Sequence[int] = (), scored: int = 0, certify: bool = True
    ) -> None:
        """`split` is the number of X variables in CCA, else 0. Scores are for rows `observed` and `scored` columns."""
        self.source, self.split, self.certify = source, split, certify
        rows = Ball.around(source.rows(observed) if source.rows and observed else np.zeros((0, len(source.variables))))
        self._printed = PrintedRows(rows, rows if source.mean is None else rows - source.mean, scored)
        self._once: Callable[..., object] = cache(lambda step, *arguments: step(*arguments))

    def frames(self, convention: Convention) -> list[Frame]:
        """Raises `InputError` if the convention does not apply, as common factors do not to a singular matrix."""
        scaling, extraction, rotation = convention.scaling, convention.extraction, convention.rotation
        count = convention.factors
        if extraction and extraction.only_on and not self.source.count:
            raise InputError(f"{extraction.name} needs the data")
        frames = [self._shared(self._data)]
        if self.split:
            return [*frames, self._shared(self._canonical, scaling, extraction)]
        if extraction and not extraction.solve:
            frames.append(self._shared(self._principal, scaling, count))
        else:
            frames.append(self._shared(self._initial, scaling))
        if extraction and extraction.solve:
            if extraction.family == "iterated":
                frames.append(self._shared(self._preliminary, scaling))
            frames.append(self._shared(self._factors, scaling, extraction, count))
        for step in (rotation.first, rotation) if rotation else ():
            if step:
                frames.append(self._shared(self._rotated, frames[-1], step))
        return frames

    def _shared(self, step: Callable[..., T], *arguments: object) -> T:
        try:
            return self._once(step, *arguments)  # type: ignore[return-value]
        except np.linalg.LinAlgError as error:
            raise InputError(f"the analysis breaks down on this input: {error}") from None

    def _scaled(self, scaling: Scaling) -> Scaled:
        source, n = self.source, self.source.count or 2
        divisors = {"n-1": n - 1, "n": n, "1": 1}
        products = source.covariance * (n - 1)
        if source.mean is not None and not scaling.centred:
            products = products + source.mean[:, None] * source.mean * n
        spread = Ball.around(np.ones(len(products)))
        if scaling.spread:
            spread = (products.diagonal() / divisors[scaling.spread]).sqrt()
        divisor = divisors[scaling.divisor]
        matrix = products / (spread[:, None] * spread) / divisor
        return Scaled(source, matrix, divisor, spread, scaling.centred, self._printed, self.split)

    def _data(self) -> Frame:
        scaled = self._shared(self._scaled, COVARIANCE)
        return Frame("data", scaled, scaled.matrix[:, :0], scaled.spread[:0], 0)

    def _canonical(self, scaling: Scaling, extraction: Extraction | None) -> Frame:
        scaled = self._shared(self._scaled, scaling)
        if extraction and extraction.variates:
            if scaled.is_singular:
                raise InputError("the matrix of X and Y together is singular")
            values, weights = map(_settled, extraction.variates(scaled.correlations.middle, self.split))
            return Frame("canonical", scaled, weights / scaled.deviations, values, len(values), iterated=True)
        values, weights, ties = enclosures.canonical(scaled.correlations, self.split, self.certify)
        return Frame("canonical", scaled, weights / scaled.deviations, values, len(values), ties=ties)

    def _initial(self, scaling: Scaling) -> Frame:
        scaled = self._shared(self._scaled, scaling)
        values, vectors, ties = enclosures.principal(scaled.matrix, self.certify)
        return Frame("initial", scaled, vectors, values, len(values), ties=ties)

    def _principal(self, scaling: Scaling, count: int) -> Frame:
        return replace(self._shared(self._initial, scaling), kind="principal", retained=count)

    def _preliminary(self, scaling: Scaling) -> Frame:
        """SAS prints the eigenvalues of the first step before it iterates."""
        initial = self._shared(self._initial, scaling)
        try:
            values = principal_axes(initial.scaled.matrix.middle, 1, stop="once").reduced_eigenvalues
        except InputError:
            return initial
        return replace(initial, values=_settled(values), ties=())

    def _factors(self, scaling: Scaling, extraction: Extraction, count: int) -> Frame:
        assert extraction.solve
        scaled = self._shared(self._scaled, scaling)
        found = extraction.solve(scaled.matrix.middle, count, self.source.count)
        slack, noise = extraction.slack, None
        if isinstance(found, NoisyFactors):
            slack, noise = found.slack, _settled(found.noise, found.slack)
        loadings = found.loadings[:, np.argsort(-np.square(found.loadings).sum(axis=0), kind="stable")]
        basis, values = _settled(loadings, slack), _settled(found.reduced_eigenvalues, slack)
        return Frame("factors", scaled, basis, values, count, common=values.sum(), noise=noise, iterated=True)

    def _rotated(self, start: Frame, rotation: Rotation) -> Frame:
        count = start.retained
        if any(count in tie[1:] for tie in start.ties):
            raise InputError("the last retained component is tied with the next, so the rotation is not determined")
        basis, variances = start.basis[:, :count], start.values[:count]
        if start.kind == "principal" and not rotation.of_vectors:
            basis = basis * variances.sqrt()
        found = rotation.turn(basis.middle)
        sizes = np.square(found.loadings).sum(axis=0)
        if rotation.of_vectors:
            sizes = variances.middle @ np.square(found.rotation)
        slack = rotation.slack + basis.radius.max() / max(np.abs(basis.middle).max(), EPS)
        frame = Frame(
            "turned" if rotation.of_vectors else "oblique" if rotation.oblique else "rotated",
            start.scaled,
            _settled(found.loadings, slack),
            _settled(sizes, slack),
            count,
            phi=_settled(found.phi, slack) if rotation.oblique else None,
            common=start.common,
            noise=start.noise,
            iterated=True,
        )
        return frame.ordered(np.argsort(-sizes, kind="stable").tolist())


def _settled(values: Floats, slack: float = 0.0) -> Ball:
    return Ball.around(values, (slack + _CONVERGED) * np.abs(values).max())
