"""`binseq likelihood`: one value of the log-likelihood, a curve, or enclosures of either."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import typer

DENSITIES = "normal, logistic, laplace, gumbel, t(NU), or a formula in z"
GRID = [f"0.{j:02}" for j in range(1, 100)]
VALUE_PLACES, CURVE_DIGITS = 30, 10


def likelihood(
    n: Annotated[str, typer.Option("--n", metavar="N", help="The number of bits, up to 1e18.")],
    k: Annotated[str, typer.Option("--k", metavar="K", help="How many of them are 1.")],
    a: Annotated[
        list[str] | None,
        typer.Option("--a", metavar="A", help="The correlation. Repeat it for a curve; omit it for 0.01, ..., 0.99."),
    ] = None,
    noise: Annotated[str, typer.Option(metavar="P", help=f"The noise's density: {DENSITIES}.")] = "normal",
    factor: Annotated[str, typer.Option(metavar="G", help="The common factor's density, likewise.")] = "normal",
    tau: Annotated[str, typer.Option(metavar="T", help="The threshold.")] = "0",
    digits: Annotated[
        int | None,
        typer.Option(
            metavar="D",
            help=f"Decimal places. Without it a value has {VALUE_PLACES}, a curve {CURVE_DIGITS} significant digits.",
        ),
    ] = None,
    certified: Annotated[bool, typer.Option("--certified", help="Print proved lower and upper bounds.")] = False,
) -> None:
    """Print the exact log-likelihood of K ones in N bits.

    It is one value, or a curve over the correlation as CSV.
    """
    from binseq_sym.correlation.model import Model
    from binseq_sym.numeric.decimals import decimals

    model, grid = Model(noise=noise, factor=factor, tau=tau), [text.strip() for text in a or GRID]
    method = model.certified_log_likelihood if certified else model.log_likelihood
    places = VALUE_PLACES if digits is None and len(grid) == 1 else digits

    def cells(text: str) -> list[str]:
        compute = partial(method, text, n, k)
        value, shown = _significant(compute) if places is None else (compute(places), places)
        return [format(number, "g" if places is None else "f") for number in decimals(value, shown)]

    # Nothing is printed until every value is known, so that an error leaves no half of a table.
    rows = [cells(text) for text in grid]
    if len(grid) == 1:
        typer.echo(f"[{', '.join(rows[0])}]" if certified else rows[0][0])
    else:
        lines = (",".join([text, *row]) for text, row in zip(grid, rows, strict=True))
        typer.echo("\n".join(["a,lower,upper" if certified else "a,log_likelihood", *lines]))


def _significant(compute: Callable[[int], Any]) -> tuple[Any, int]:
    """A value with `CURVE_DIGITS` significant digits, and the places at which they end. Near 0 that takes many."""
    from binseq_sym.numeric.arithmetic import PrecisionError
    from binseq_sym.numeric.decimals import decimals
    from binseq_sym.numeric.exact import MAX_DIGITS

    for places in (15, 40, 150, MAX_DIGITS):
        value = compute(places)
        rounded = decimals(value, places)[0]
        if rounded and (shown := CURVE_DIGITS - 1 - rounded.adjusted()) <= places - 2:
            return value, shown
    raise PrecisionError(f"the log-likelihood is too near 0 for {CURVE_DIGITS} significant digits: give --digits")
