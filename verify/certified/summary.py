"""A certified spectrum, and a comparison with one, as a report and as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING
from fractions import Fraction
from typing import Any

from flint import ctx

from verify.certified.comparison import Comparison
from verify.certified.directions import Agreement
from verify.certified.printing import at_most, certain, certain_decimals, significant, span
from verify.certified.sides import Side, balls, ends, sides, working_bits
from verify.certified.spectra import Cca, Cluster, Pca, Spectrum, Svd, exact
from verify.document import Block, Heading, Table, Text
from verify.evidence import Evidence, Finding, Verdict

_ZERO = Fraction(0)
_FLOAT_DIGITS = 17
# What the report shows; JSON has every value, and vectors up to a number of entries.
_SHOWN_VALUES, _SHOWN_VECTORS, _SHOWN_ROWS, _SHOWN_DECIMALS = 60, 6, 40, 8
JSON_ENTRIES = 10_000


@dataclass(frozen=True)
class Summary:
    findings: list[Finding]
    blocks: list[Block]
    extra: dict[str, Any]


def _noun(found: Spectrum) -> str:
    nouns = {Pca: "variance", Svd: "singular value", Cca: "correlation"}
    return nouns.get(type(found), "eigenvalue")


def of_spectrum(found: Spectrum, names: Sequence[str] | None, digits: int | None) -> Summary:
    most, count = digits or _FLOAT_DIGITS, len(found.values)
    bounds = [found.bounds(index) for index in range(count)]
    texts = [certain(low, high, most) for low, high in bounds]
    clusters = [cluster for cluster in found.clusters for _ in cluster.indices]
    columns = {_noun(found): texts}
    total = sum((max(low, _ZERO) for low, _ in bounds), _ZERO), sum((high for _, high in bounds), _ZERO)
    if isinstance(found, Pca) and total[0]:
        columns["share"] = [_share(low, high, *total) for low, high in bounds[:_SHOWN_VALUES]]
    rows: list[list[str | Text]] = [
        [str(index + 1), *(column[index] for column in columns.values()), _standing(cluster), _angle(cluster)]
        for index, cluster in enumerate(clusters[:_SHOWN_VALUES])
    ]
    align = "r" + "l" * (len(columns) + 2)
    blocks: list[Block] = [Table(["", *columns, "direction", "angle at most"], rows, align=align)]
    if count > _SHOWN_VALUES:
        blocks.append(Text(f"The first {_SHOWN_VALUES} of {count} are shown; --json gives all.", "faint"))
    vectors = {}
    with ctx.workprec(working_bits(found)):
        for side in sides(found):
            table = _Entries(found, side)
            vectors[side.name] = table.texts(min(count, JSON_ENTRIES // len(side.vectors)), most)
            blocks += table.blocks(names)
    identified = sum(cluster.identified for cluster in found.clusters)
    detail = f"{count} {_noun(found)}{'s' if count > 1 else ''} enclosed, {identified} with an identified direction"
    blocks.append(Text(f"pass: {detail}. Every digit shown is correctly rounded.", "good"))
    centres = [_centre(value, found.digits) for value in found.values]
    extra = {
        "values": centres,
        "radii": [_radius(centre, *ends, found.digits) for centre, ends in zip(centres, bounds, strict=True)],
        "certain": texts,
        "clusters": [
            {"indices": list(cluster.indices), "identified": cluster.identified, "angle": _angle(cluster)}
            for cluster in found.clusters
        ],
        "vectors": vectors,
    }
    return Summary([Finding("certified", Verdict.PASS, [Evidence("certified", detail)])], blocks, extra)


def _centre(value: Any, digits: int | None) -> float | str:
    return float(value) if digits is None else str(significant(exact(value), digits + 3))


def _radius(centre: float | str, low: Fraction, high: Fraction, digits: int | None) -> float | str:
    """The radius about the centre as it is written."""
    if digits is None:
        return float((high - low) / 2)
    return str(significant(max(Fraction(centre) - low, high - Fraction(centre)), 2, ROUND_CEILING))


def _share(low: Fraction, high: Fraction, least: Fraction, most: Fraction) -> str:
    lower, upper = max(low, _ZERO) / most, high / least
    return certain_decimals((lower + upper) / 2, (upper - lower) / 2, 6) or "?"


def _angle(cluster: Cluster) -> str:
    return at_most(exact(cluster.angle))


def _standing(cluster: Cluster) -> Text:
    if cluster.identified:
        return Text("identified")
    tie = f"tied with zero ({span(cluster.start, cluster.stop)})" if cluster.partial else None
    return Text(tie or f"tied within the bounds ({span(cluster.start, cluster.stop)})", "unsure")


class _Entries:
    """The entries of identified vectors, each to the decimals that are certain."""

    def __init__(self, found: Spectrum, side: Side) -> None:
        self.found, self.side = found, side
        # An error of length 1 moves a weight by at most the root of its diagonal entry of the inverse covariance.
        inverse = None if side.metric is None else side.metric.inv(nonstop=True)
        self.reach = [1 if inverse is None else inverse[row, row].sqrt() for row in range(len(side.vectors))]

    def _column(self, index: int, places: int) -> list[str | None] | None:
        cluster = self.found.cluster(index)
        if not cluster.identified:
            return None
        column = balls(self.side.vectors[:, index : index + 1])
        stretch = ends(abs((column.transpose() * self.side.weighted(column))[0, 0] - 1))[1]
        distance = exact(cluster.angle) + stretch
        leading = self.found.vectors[:, index]
        sign = -1 if leading[abs(leading).argmax()] < 0 else 1
        return [
            certain_decimals(sign * exact(entry), distance * (1 if isinstance(reach, int) else ends(reach)[1]), places)
            if isinstance(reach, int) or reach.is_finite()
            else None
            for entry, reach in zip(self.side.vectors[:, index], self.reach, strict=True)
        ]

    def texts(self, count: int, places: int) -> list[list[str | None] | None]:
        return [self._column(index, places) for index in range(count)]

    def blocks(self, names: Sequence[str] | None) -> list[Block]:
        size, offset = len(self.side.vectors), self.side.offset
        shown = [cluster.start for cluster in self.found.clusters if cluster.identified][:_SHOWN_VECTORS]
        if size > _SHOWN_ROWS or not shown:
            return []
        labels = names[offset:] if names and offset is not None else [str(row + 1) for row in range(size)]
        columns = [self._column(index, _SHOWN_DECIMALS) or [] for index in shown]
        rows = [[labels[row], *(column[row] or "?" for column in columns)] for row in range(size)]
        return [Table(["", *(str(index + 1) for index in shown)], rows, f"{self.side.name}, up to sign", "lr")]


def of_comparison(comparison: Comparison, found: Spectrum, source: str) -> Summary:
    groups = {"values": comparison.values, **comparison.vectors}
    findings = [_finding(key, items) for key, items in groups.items()]
    count = len(comparison.values)
    troubled = {index for items in groups.values() for index, item in enumerate(items) if item.verdict != Verdict.PASS}
    shown = sorted(sorted(range(count), key=lambda index: index not in troubled)[:_SHOWN_VALUES])
    rows = [
        [
            str(index + 1),
            f"{significant(comparison.given[index], 17):g}",
            *(_cell(items[index]) if index < len(items) else "" for items in groups.values()),
        ]
        for index in shown
    ]
    headings = ["", f"their {_noun(found)}", *(f"{key}: right digits" for key in groups)]
    blocks: list[Block] = [Heading(f"Against {source}"), Table(headings, rows, align="rl")]
    if count < len(found.values):
        blocks.append(Text(f"Their {count} values are taken to be the largest of the {len(found.values)}.", "faint"))
    if comparison.vectors:
        blocks.append(Text("Vectors are compared as directions: any length and either sign will do.", "faint"))
    if comparison.unchecked:
        blocks.append(Text(f"Not checked: {', '.join(comparison.unchecked)}.", "faint"))
    verdict = comparison.verdict
    rule = f"its printed rounding plus {comparison.tolerance:.1e} of the largest value"
    endings = {
        Verdict.PASS: f"every number compared is within {rule}",
        Verdict.FAIL: f"a number is further from the truth than {rule}",
        Verdict.UNDECIDED: f"it could not be told whether every number is within {rule}",
    }
    blocks.append(Text(f"{verdict}: {endings[verdict]}.", verdict.tone))
    return Summary(findings, blocks, {"tolerance": comparison.tolerance, "unchecked": list(comparison.unchecked)})


def _cell(item: Agreement) -> Text:
    digits = "truth near 0" if item.digits is None else str(item.digits)
    verdict = {Verdict.FAIL: "wrong", Verdict.UNDECIDED: "undecided"}.get(item.verdict, "")
    remarks = "; ".join(filter(None, [verdict, f"off by at most {at_most(item.error)}", item.note]))
    return Text(f"{digits} ({remarks})", item.verdict.tone if verdict else "plain")


def _finding(key: str, items: Sequence[Agreement]) -> Finding:
    verdict = Verdict.overall(item.verdict for item in items)
    digits = [item.digits for item in items]
    known = [number for number in digits if number is not None]
    detail = f"at least {min(known)} digits of each are right" if known else "the true values may all be zero"
    which = [str(index + 1) for index, item in enumerate(items) if item.verdict == verdict != Verdict.PASS]
    cause = "certainly outside" if verdict is Verdict.FAIL else "not shown to be within"
    reason = f"{cause} the tolerance: number {', '.join(which[:20])}" if which else ""
    extra = {"digits": digits, "errors": [at_most(item.error) for item in items]}
    return Finding(key, verdict, [Evidence("certified", detail)], reason, extra=extra)
