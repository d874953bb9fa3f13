"""`binseq audit`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from binseq_sym.cli.output import printable

if TYPE_CHECKING:
    from binseq_sym.audit.grading import Finding

WIDTH = 200  # of a formula that is shown


def audit(
    file: Annotated[Path, typer.Argument(metavar="FILE.tex", help="The manuscript. It is only read.")],
    given: Annotated[
        list[str] | None, typer.Option(metavar="H", help="A hypothesis for the whole manuscript. Repeat it for more.")
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail on any link that is not proved, as CI should.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    budget: Annotated[
        float, typer.Option(metavar="TIMES", help="Multiply the work allowed for a link. 10 is that of `binseq check`.")
    ] = 1,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=256, metavar="N", help="The number of processes. By default, one a core.")
    ] = None,
) -> None:
    """Grade each link of each display in a LaTeX manuscript."""
    from binseq_sym.audit import report

    found = report.audit(file, given or [], budget, jobs or -1)
    if as_json:
        print(json.dumps(found.to_json(), indent=2))
    else:
        for finding in found.findings:
            print(printable(_line(finding)))
        words = {"needs": "in need of a hypothesis", "definition": "that claim nothing"}
        counts = ", ".join(f"{count:,} {words.get(kind, kind)}" for kind, count in found.counts.items())
        print(f"{len(found.findings):,} link{'s' * (len(found.findings) != 1)}: {counts}.")
    if not found.findings:
        print(f"binseq: note: {file} has no display. A formula between single dollars is not read", file=sys.stderr)
    raise typer.Exit(0 if found.passes(strict) else 1)


def _line(finding: "Finding") -> str:
    formula = " ".join((finding.statement or finding.latex).split())
    formula = formula if len(formula) <= WIDTH else f"{formula[: WIDTH - 3]}..."
    place = f"{finding.file}:{finding.line}"
    if finding.grade == "needs":
        return f"{place}: needs {finding.detail}: {formula}"
    if finding.grade in ("skipped", "definition"):
        return f"{place}: {finding.grade}, since {finding.detail}" + f": {formula}" * bool(formula)
    return f"{place}: {finding.grade}: {formula}. {finding.detail}."
