"""`binseq verify`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from binseq_sym.proof.claims.record import Basis

Targets = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[NAME or PATH]...",
        help="A notebook of the suite, such as lemma_1, or your own notebook or folder. By default, the whole suite.",
    ),
]


def verify(
    targets: Targets = None,
    everything: Annotated[
        bool, typer.Option("--all", help="List every claim of the suite, and each erratum in full.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the ledger as JSON, in place of the report.")] = False,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Print a Markdown table from each numbered item to its claims.")
    ] = False,
    require: Annotated[
        Basis | None, typer.Option(help="Fail on a weaker basis, and on a dependency that was not run.")
    ] = None,
) -> None:
    """Run notebooks, and report what holds and what does not."""
    from binseq_sym.cli import terminal
    from binseq_sym.suite.runner.catalogue import select
    from binseq_sym.suite.runner.claims_table import claims_table

    if as_json and markdown:
        raise ValueError("choose --json or --markdown, not both")
    report = terminal.run(select(targets or []), require)
    if as_json:
        print(json.dumps(report.to_json(), indent=2))
    elif markdown:
        print(claims_table(report, Path.cwd().resolve()), end="")
    else:
        terminal.show(report, everything)
    terminal.stop_on_faults(report)
