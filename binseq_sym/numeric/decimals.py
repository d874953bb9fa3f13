"""Results as decimal numbers."""

from decimal import Decimal
from typing import Any

from flint import arb, ctx

from binseq_sym.numeric.exact import MAX_DIGITS
from binseq_sym.numeric.lock import locked


@locked
def decimals(value: Any, places: int) -> list[Decimal]:
    """An mpf rounded to `places` decimal places, or the two ends of a ball rounded outwards. `places` may be negative.

    >>> from mpmath import mpf
    >>> decimals(mpf(-2) / 3, 3), decimals(arb(-2) / 3, 3)
    ([Decimal('-0.667')], [Decimal('-0.667'), Decimal('-0.666')])
    """
    # Enough for the most digits on both sides of the point.
    with ctx.workdps(2 * MAX_DIGITS + 100):
        scaled = arb(value) * arb(10) ** places
        ends = (
            [scaled.lower().floor(), scaled.upper().ceil()]
            if isinstance(value, arb)
            else [(scaled + 0.5).mid().floor()]
        )
        return [Decimal(f"{end.unique_fmpz()}e{-places}") for end in ends]
