"""`binseq check`."""

from typing import Annotated

import typer

import binseq_sym


def check(
    statement: Annotated[str, typer.Argument(metavar="STATEMENT", help="Such as 'sqrt(x^2) = x'.")],
    given: Annotated[list[str] | None, typer.Option(metavar="H", help="A hypothesis. Repeat it for more.")] = None,
    numerical: Annotated[
        bool, typer.Option("--numerical", help="Accept `supported`, which is numerical evidence and no proof.")
    ] = False,
) -> None:
    """Grade one statement."""
    result = binseq_sym.check(statement, given=given or [], numerical=numerical)
    print(result)
    raise typer.Exit(0 if result.accepted else 1)
