"""Write an enclosure with only those digits that are certain."""

from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction


def significant(number: Fraction, digits: int, rounding: str = ROUND_HALF_EVEN) -> Decimal:
    return Context(prec=digits, rounding=rounding).divide(Decimal(number.numerator), Decimal(number.denominator))


def at_most(number: Fraction) -> str:
    """Two digits, rounded up."""
    return f"{significant(number, 2, ROUND_CEILING):.1e}" if number else "0"


def digits_in(ratio: Fraction) -> int:
    """The largest whole k >= 0 with 10**k <= ratio, or 0."""
    return max(0, significant(ratio, 1, ROUND_FLOOR).adjusted()) if ratio >= 1 else 0


def certain(low: Fraction, high: Fraction, most: int) -> str:
    """The longest decimal, of at most `most` digits, to which every number from `low` to `high` rounds."""
    if low == high == 0:
        return "0"
    if low <= 0 <= high:
        return f"0 ± {at_most(max(-low, high))}"
    for digits in range(most if low == high else min(most, digits_in(abs(high) / (high - low)) + 1), 0, -1):
        if (rounded := significant(low, digits)) == significant(high, digits):
            text = f"{rounded:.{digits - 1}e}"
            return f"{Decimal(text):f}" if -5 <= rounded.adjusted() < digits else text
    return f"{significant(low, 2, ROUND_FLOOR):.1e} to {significant(high, 2, ROUND_CEILING):.1e}"


def certain_decimals(centre: Fraction, radius: Fraction, most: int) -> str | None:
    """The same to at most `most` decimal places; None if not even the units are certain."""
    (middle, first), (half, second) = centre.as_integer_ratio(), radius.as_integer_ratio()
    # In integers, because a report has thousands of these.
    low, high, unit = middle * second - half * first, middle * second + half * first, first * second
    for places in range(min(most, (second // half).bit_length() * 31 // 100) if half else most, -1, -1):
        scale = 2 * 10**places
        if (rounded := (low * scale + unit) // (2 * unit)) == (high * scale + unit) // (2 * unit):
            return f"{Decimal(f'{rounded}e{-places}'):f}"
    return None


def span(start: int, stop: int) -> str:
    """Positions from 0 as a reader counts them."""
    return str(stop) if stop - start == 1 else f"{start + 1}-{stop}"
