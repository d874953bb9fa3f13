"""A page of the site, made from a freshly run notebook or from a Markdown file."""

import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from markupsafe import Markup
from nbconvert.filters.ansi import strip_ansi
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.proof.claims.markdown import step_page
from binseq_sym.proof.claims.record import Step
from binseq_sym.proof.language.prose import Prose, Span
from binseq_sym.proof.latex.dollars import parse_dollars
from binseq_sym.suite.figures import caption, cells_of
from binseq_sym.suite.latex import notebook_text
from binseq_sym.suite.runner.kernels import Run
from binseq_sym.suite.site.markup import HEADINGS, from_html, from_markdown, slug

IMAGES = {"image/png": "png", "image/svg+xml": "svg", "image/jpeg": "jpg", "image/gif": "gif", "image/webp": "webp"}
_SHOWN_CLAIM = re.compile(r"([\w.-]+): [\w ]+, basis [\w .,-]+:")  # the start of its repr


@dataclass
class Block:
    """`kind` is what the template shows it as: prose, result, code, text, figure, step, draft or claim."""

    kind: str
    content: Any
    attachments: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


@dataclass
class Part:
    """A line of a page's contents: a heading, and the claims under it. Those before any heading have no anchor."""

    anchor: str
    title: Prose
    entries: list[Entry] = field(default_factory=list)


@dataclass
class Page:
    """One page of the site, as blocks for the template. Making it gives each heading an anchor."""

    name: str  # its path in the site
    source: Path
    title: Prose
    blocks: list[Block]
    anchors: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.anchors |= {f"claim:{entry.record.id}" for entry in self.entries}
        for tag in (tag for _, soup in self.soups() for tag in soup.find_all()):
            if tag.name in HEADINGS and not tag.get("id"):
                stem = slug(tag.get_text()) or "section"
                names = (f"{stem}-{number}" if number else stem for number in range(len(self.anchors) + 1))
                tag["id"] = next(name for name in names if name not in self.anchors)
            self.anchors |= {str(tag[key]) for key in ("id", "name") if tag.get(key)}

    def soups(self) -> list[tuple[Block, BeautifulSoup]]:
        """The blocks that are parsed HTML, each with its tree."""
        return [(block, block.content) for block in self.blocks if isinstance(block.content, BeautifulSoup)]

    @property
    def entries(self) -> list[Entry]:
        """Its claims, in the order in which it shows them."""
        return [block.content for block in self.blocks if block.kind == "claim"]

    @property
    def contents(self) -> list[Part]:
        """Its second-level headings, each with the claims that follow it."""
        parts = [Part("", [])]
        for block in self.blocks:
            if block.kind == "prose":
                parts += [Part(str(tag["id"]), _words(tag)) for tag in block.content.find_all("h2")]
            elif block.kind == "claim":
                parts[-1].entries.append(block.content)
        return [part for part in parts if part.anchor or part.entries]

    @property
    def headed(self) -> bool:
        """Whether the page opens with a title of its own."""
        return any(soup.h1 for _, soup in self.soups()[:1])


def _words(heading: Tag) -> Prose:
    """A heading's text and formulas, without its links."""
    return [Span(str(text), str(text) if text.find_parent("var") else None) for text in heading.find_all(string=True)]


def _opening(soup: BeautifulSoup, attachments: Mapping[str, Mapping[str, Any]]) -> list[Block]:
    """A page's first prose. A title is a block of its own, so that the contents can follow it."""
    if soup.h1 is None or soup.find() is not soup.h1:
        return [Block("prose", soup, attachments)]
    title = from_html("")
    title.append(soup.h1.extract())
    return [Block("prose", title, attachments), Block("prose", soup, attachments)]


def image(data: Mapping[str, Any]) -> tuple[bytes, str] | None:
    """The contents and suffix of the picture in a cell's output, if it has one."""
    kind = next((kind for kind in IMAGES if kind in data), None)
    if kind is None:
        return None
    return data[kind].encode() if data[kind].lstrip().startswith("<") else b64decode(data[kind]), IMAGES[kind]


def of_markdown(name: str, source: Path) -> Page:
    """The page of a Markdown file. `name` is its path in the site."""
    soup = from_markdown(source.read_text(encoding="utf-8-sig", errors="replace"))
    title = [Span(soup.h1.get_text() if soup.h1 else source.stem)]
    return Page(name, source, title, _opening(soup, {}))


def of_run(name: str, run: Run, entries: list[Entry]) -> Page:
    """The page of a notebook, with the outputs of this run. `name` is its path in the site."""
    outputs = _Outputs(entries)
    blocks: list[Block] = []
    ends = [0]  # of each code cell's blocks
    for cell in run.notebook.document:
        if cell.cell_type == "markdown":
            soup, attachments = from_markdown(cell.source), cell.get("attachments", {})
            blocks += [Block("prose", soup, attachments)] if blocks else _opening(soup, attachments)
        elif cell.cell_type == "code":
            blocks.append(Block("code", Markup(highlight(cell.source, PythonLexer(), HtmlFormatter()))))
            blocks += outputs.blocks(run.outputs[len(ends) - 1])
            ends.append(len(blocks))
    return Page(name, run.notebook.path, notebook_text.heading(run.notebook), _each_once(blocks, entries, ends))


def _each_once(blocks: list[Block], entries: list[Entry], ends: list[int]) -> list[Block]:
    """Give each claim in full where it is last shown, or else after the last cell that works on it."""
    last = {block.content.record.id: block for block in blocks if block.kind == "draft"}
    for block in last.values():
        block.kind = "claim"
    unshown = defaultdict(list)
    for entry in entries:
        if entry.record.id not in last:
            cell = max(cells_of(entry.record), default=len(ends))
            unshown[ends[min(cell, len(ends) - 1)]].append(Block("claim", entry))
    return unshown[0] + [placed for end, block in enumerate(blocks, 1) for placed in (block, *unshown[end])]


class _Outputs:
    """Turns outputs into blocks. A claim is shown with the verdict of the whole run, not its notebook's."""

    def __init__(self, entries: list[Entry]) -> None:
        self.claims = {entry.record.id: entry for entry in entries}
        self.steps: dict[str, tuple[str, Step]] = {}
        for record in (entry.record for entry in entries):
            lines = [(f"Step {number}", step) for number, step in enumerate(record.steps, 1)]
            lines += [("Confirmation", step) for step in record.confirmations]
            self.steps |= {step_page(step, label): (label, step) for label, step in lines}

    def blocks(self, outputs: list[Any]) -> Iterator[Block]:
        # Warnings and progress bars differ from run to run, as does the way that printed text is split.
        kept = (output for output in outputs if output.get("name") != "stderr")
        for printed, group in groupby(kept, lambda output: output.output_type == "stream"):
            if printed:
                yield Block("text", strip_ansi("".join(output.text for output in group)))
            else:
                yield from (self._block(output.data, output.metadata) for output in group if output.get("data"))

    def _block(self, data: Mapping[str, Any], metadata: Mapping[str, Any]) -> Block:
        text = data.get("text/plain", "")
        if markdown := data.get("text/markdown"):
            if (shown := _SHOWN_CLAIM.match(text)) and shown[1] in self.claims:
                return Block("draft", self.claims[shown[1]])
            if markdown in self.steps:
                return Block("step", self.steps[markdown])
            return Block("result", from_markdown(markdown))
        if picture := image(data):
            width = metadata.get("image/png", {}).get("width")
            return Block("figure", (picture, width, parse_dollars(caption(data))))
        if "text/latex" in data:
            return Block(
                "result", from_markdown(re.sub(r"(?s)^\$\\displaystyle (.*)\$$", r"$$\1$$", data["text/latex"]))
            )
        if "text/html" in data and (soup := from_html(data["text/html"])).get_text(strip=True):
            return Block("result", soup)
        return Block("text", strip_ansi(text))
