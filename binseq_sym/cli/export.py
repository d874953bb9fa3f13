"""`binseq export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from binseq_sym.cli.verify import Targets


def export(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write into.")],
    targets: Targets = None,
    with_pdf: Annotated[bool, typer.Option("--pdf", help="Also compile main.pdf, with pdflatex.")] = False,
) -> None:
    """Run notebooks, and write their claims as LaTeX."""
    from binseq_sym.cli import terminal
    from binseq_sym.suite import folder, latex, pdf
    from binseq_sym.suite.catalogue import select

    # All that can be refused before the run is, since the run is slow.
    notebooks = select(targets or [])
    folder.check_room([latex.MAIN, latex.PREAMBLE, *[pdf.PDF] * with_pdf], output)
    if with_pdf:
        pdf.pdflatex()

    report = terminal.run(notebooks)
    terminal.stop_on_faults(report, "Nothing was written.")
    files = {name: text.encode() for name, text in latex.sources(report).items()}
    if with_pdf:
        try:
            files[pdf.PDF], _ = pdf.build(files)
        except pdf.BuildFailed as error:
            print(error, "Nothing was written.", sep="\n", file=sys.stderr)
            raise typer.Exit(1) from None
    folder.publish(files, output)
    print(report.tally, f"Wrote {output / (pdf.PDF if with_pdf else latex.MAIN)}")
