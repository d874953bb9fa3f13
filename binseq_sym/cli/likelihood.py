"""`binseq likelihood`: one value of the log-likelihood, or a curve."""

from typing import Annotated

import typer

DENSITIES = "normal, logistic, laplace, gumbel or t(NU)"
GRID = [f"0.{j:02}" for j in range(1, 100)]
VALUE_PLACES, CURVE_PLACES = 30, 10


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
        typer.Option(metavar="D", help=f"Decimal places: {VALUE_PLACES} for a value, {CURVE_PLACES} for a curve."),
    ] = None,
) -> None:
    """Print the exact log-likelihood of K ones in N bits: one value, or a curve over the correlation as CSV."""
    from binseq_sym.correlation.model import Model
    from binseq_sym.numeric.arithmetic import fixed

    model, grid = Model(noise=noise, factor=factor, tau=tau), [text.strip() for text in a or GRID]
    places = digits if digits is not None else VALUE_PLACES if len(grid) == 1 else CURVE_PLACES
    # Nothing is printed until every value is known, so that an error leaves no half of a table.
    values = [fixed(model.log_likelihood(a=text, n=n, k=k, digits=places), places) for text in grid]
    rows = [f"{text},{value}" for text, value in zip(grid, values, strict=True)]
    typer.echo(values[0] if len(grid) == 1 else "\n".join(["a,log_likelihood", *rows]))
