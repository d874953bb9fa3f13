"""Putting the site together: contents, errata, claims, verdicts, the graph, and a page for each notebook."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from pygments.formatters import HtmlFormatter

from binseq_sym.proof.language.prose import Prose, Span, plain
from binseq_sym.proof.latex import theorem, wording
from binseq_sym.proof.latex.hypotheses import in_words, series
from binseq_sym.proof.latex.line_breaks import rows
from binseq_sym.proof.latex.quantifiers import opened
from binseq_sym.proof.latex.typeset import with_full_stop
from binseq_sym.suite import outline
from binseq_sym.suite.latex.book import MAIN
from binseq_sym.suite.latex.pdf import PDF
from binseq_sym.suite.runner.claims_table import tables
from binseq_sym.suite.runner.findings import paper_of
from binseq_sym.suite.runner.report import Report, counted
from binseq_sym.suite.site import graph
from binseq_sym.suite.site.links import CLAIMS, Links, relative
from binseq_sym.suite.site.markup import finished
from binseq_sym.suite.site.mathml import RAW, Mathematics
from binseq_sym.suite.site.page import of_run

INDEX = "index.html"
MENU = {
    INDEX: "Contents",
    "errata.html": "Errata",
    CLAIMS: "Claims",
    "verdicts.html": "Verdicts",
    "graph.html": "Graph",
}


def sources(
    report: Report,
    markdown: Sequence[Path] = (),
    on_left_out: Callable[[Path], object] = lambda path: None,
    book: Collection[str] = (),
) -> dict[str, bytes]:
    """Make the site of a report.

    Parameters
    ----------
    report : Report
        The notebooks, with their outputs and claims.
    markdown : sequence of Path
        The user's Markdown files to publish. No other is, even if a notebook links to it.
    on_left_out : callable
        Called with each Markdown file that a page links to, and that is not published.
    book : collection of str
        The paths of the book's files in the same export. The site links to these, and to no others.

    Returns
    -------
    dict of str to bytes
        The contents of each file, by its path in the export.
    """
    links = Links()
    sections: list[dict[str, Any]] = []
    for run, (notebook, entries) in zip(report.runs, report.sections, strict=True):
        name = links.free_name("notebooks", notebook.name if notebook.in_suite else notebook.path.stem)
        page = links.pages[notebook.path] = of_run(name, run, entries)
        sections.append({"page": page, "entries": entries, "part": outline.part(notebook)})
    named = [links.add_markdown(path) for path in dict.fromkeys(path.resolve() for path in markdown)]
    links.resolve()
    for path in sorted(links.left_out):
        on_left_out(path)

    environment = _environment(report, links, sections)
    environment.globals |= _latex(report, book)
    made = {name: _rendered(environment, name, name, title=[Span(label)], named=named) for name, label in MENU.items()}
    notebooks = [section["page"] for section in sections]
    following = dict(zip((page.name for page in notebooks), notebooks[1:], strict=False))
    for page in links.pages.values():
        context = {"page": page, "title": page.title, "following": following.get(page.name)}
        made[page.name] = _rendered(environment, "page.html", page.name, **context)
    static = {f"static/{file.name}": file.read_bytes() for file in files(__package__).joinpath("static").iterdir()}
    static["static/code.css"] = HtmlFormatter().get_style_defs(".highlight").encode()
    return made | links.images | static


def unconverted(made: Mapping[str, bytes]) -> list[str]:
    """The pages that show some formula as its source."""
    return [name for name, content in made.items() if name.endswith(".html") and RAW.encode() in content]


def _environment(report: Report, links: Links, sections: list[dict[str, Any]]) -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    used_by = defaultdict(list)
    for entry in report.entries:
        for name in entry.record.uses:
            used_by[name].append(entry.record.id)
    papers = defaultdict(list)
    for row in report.rows:
        papers[paper_of(row[0])].append(row)
    environment.globals |= {
        "papers": dict(papers),
        "results": report.results,
        "faults": {entry.record.id: finding for finding in report.findings for entry in finding.entries},
        "tables": tables,
        "counted": counted,
        "report": report,
        "sections": sections,
        "claims": {entry.record.id: entry for entry in report.entries},
        "homes": {entry.record.id: section["page"] for section in sections for entry in section["entries"]},
        "used_by": used_by,
        "site_title": outline.title(report),
        "overview": outline.overview(report),
        "menu": MENU,
        "counts": outline.counts,
        "graph": graph,
        "keep": links.keep,
        "series": series,
        "opened": opened,
        "wording": wording,
        "in_words": in_words,
        "plain": plain,
        "rows": rows,
    }
    return environment


def _latex(report: Report, book: Collection[str]) -> dict[str, Any]:
    """What the templates need to give a claim's source, and to link to the book."""
    stems = outline.stems([entry.record.id for entry in report.entries])
    fragments = {name: f"claims/{stem}.tex" for name, stem in stems.items()}
    return {"latex": theorem.source, "book": book, "fragments": fragments, "main": MAIN, "pdf": PDF}


def _rendered(environment: Environment, template: str, name: str, **context: Any) -> bytes:
    mathematics = Mathematics()

    def sentence(words: Prose) -> str:
        return mathematics.prose(with_full_stop(words))

    def url(target: str, anchor: str = "") -> str:
        return relative(target, name, anchor)

    context |= {"here": name, "url": url, "prose": mathematics.prose, "sentence": sentence}
    context |= {"formula": mathematics.formula, "finished": partial(finished, mathematics=mathematics)}
    return environment.get_template(template).render(context).encode(errors="replace")
