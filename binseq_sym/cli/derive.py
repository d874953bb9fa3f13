"""`binseq derive`: the correlation paper's results for the user's densities."""

import sys
from typing import Annotated

import typer

from binseq_sym.cli.likelihood import DENSITIES


def derive(
    noise: Annotated[str, typer.Option(metavar="P", help=f"The noise's density: {DENSITIES}.")] = "normal",
    factor: Annotated[str, typer.Option(metavar="G", help="The common factor's density, likewise.")] = "normal",
    a: Annotated[str | None, typer.Option("--a", metavar="A", help="The correlation.")] = None,
    tau: Annotated[str | None, typer.Option(metavar="T", help="The threshold.")] = None,
    mean: Annotated[str | None, typer.Option(metavar="M", help="The mean of the bits; or give --n and --k.")] = None,
    n: Annotated[str | None, typer.Option("--n", metavar="N", help="The number of bits.")] = None,
    k: Annotated[str | None, typer.Option("--k", metavar="K", help="How many of them are 1.")] = None,
    a1: Annotated[str | None, typer.Option(metavar="A", help="The smaller correlation of the KL bound.")] = None,
    a2: Annotated[str | None, typer.Option(metavar="A", help="The larger one.")] = None,
    order: Annotated[int, typer.Option(metavar="J", help="Terms of Laplace's series after the first, up to 12.")] = 1,
    digits: Annotated[int, typer.Option(metavar="D", help="Significant digits of each number, up to 50.")] = 12,
    latex: Annotated[bool, typer.Option("--latex", help="Print a LaTeX fragment, which needs only amsmath.")] = False,
) -> None:
    """Print the correlation paper's results for your densities.

    They are F_n, z*, Laplace's series, the KL bound and the conditions.

    A parameter that is left out stays symbolic. Given numbers, the results are held against the exact likelihood.
    """
    from binseq_sym.correlation import results

    sheet = results.derive(noise, factor, a=a, tau=tau, mean=mean, n=n, k=k, a1=a1, a2=a2, order=order, digits=digits)
    if latex:
        typer.echo(sheet.latex(), nl=False)
    else:
        typer.echo(sheet)
    if sheet.faults:
        sys.stdout.flush()
        print(*(f"binseq: {fault}" for fault in sheet.faults), sep="\n", file=sys.stderr)
        raise typer.Exit(1)
