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
    with_html: Annotated[bool, typer.Option("--html", help="Also write a site that works offline.")] = False,
    include: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE.md", help="A Markdown file to publish with the site. Repeat it for more."),
    ] = None,
) -> None:
    """Run notebooks, and write their claims as a book or a site."""
    from binseq_sym.cli import terminal
    from binseq_sym.suite import export_folder, site
    from binseq_sym.suite.latex import book, pdf
    from binseq_sym.suite.runner.catalogue import select

    # Check the input first, since the run is slow.
    for path in include or []:
        if not with_html:
            raise ValueError("--include adds a page to the site, so it needs --html")
        if path.suffix.lower() != ".md" or not path.is_file():
            raise ValueError(f"--include takes a Markdown file, ending in .md, and {path} is none")
    notebooks = select(targets or [])
    products = [book.MAIN, *[pdf.PDF] * with_pdf, *[site.INDEX] * with_html]
    export_folder.check_no_overwrite([*products, book.PREAMBLE], output)
    if with_pdf:
        pdf.pdflatex()

    report = terminal.run(notebooks, for_print=True)
    terminal.stop_on_faults(report, "Nothing was written.")
    files = book.sources(report)
    if with_pdf:
        try:
            files[pdf.PDF], _ = pdf.build(files)
        except pdf.BuildFailed as error:
            print(error, "Nothing was written.", sep="\n", file=sys.stderr)
            raise typer.Exit(1) from None
    left_out: list[Path] = []
    if with_html:
        files |= site.sources(report, include or [], left_out.append, book=set(files))
    export_folder.publish(files, output)
    for path in left_out:
        print(f"{path} is linked to, but was not published: name it with --include if it should be.", file=sys.stderr)
    for page in site.unconverted(files):
        print(f"{output / page} shows a formula as code, since its TeX could not be read.", file=sys.stderr)
    print(report.tally, "Wrote", ", ".join(str(output / name) for name in products))
