"""A notebook's Markdown and HTML, made safe: no script, no frame and no style is left. nbconvert reads the Markdown."""

import html
import re

import nh3
from bs4 import BeautifulSoup
from markupsafe import Markup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from binseq_sym.suite.site.mathml import Mathematics, keep_punctuation

HEADINGS = [f"h{level}" for level in range(1, 7)]
_CLEANER = nh3.Cleaner(
    attributes=nh3.ALLOWED_ATTRIBUTES | {"*": {"class", "id", "title"}, "a": {"href", "name"}},
    url_schemes={"http", "https", "mailto", "data", "attachment"},
    link_rel=None,
)
_FORMULA = re.compile(r'<var class="(inline|display)">([^<]*)</var>')


class _Renderer(IPythonRenderer):
    """Marks formulas for `finished`, and leaves images to `Links`."""

    def inline_math(self, body: str) -> str:
        return f'<var class="inline">{html.escape(body)}</var>'

    def block_math(self, body: str) -> str:
        return f'<var class="display">{html.escape(body)}</var>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return f'<img src="{html.escape(url)}" alt="{html.escape(Markup(text).striptags())}">'


def from_markdown(source: str) -> BeautifulSoup:
    """Markdown as safe HTML, with its formulas marked for `finished`."""
    rendered = MarkdownWithMath(_Renderer(escape=False, exclude_anchor_links=True)).render(source)
    return from_html(re.sub(r'(<t[dh]) style="text-align:(\w+)"', r'\1 class="\2"', rendered))


def from_html(source: str) -> BeautifulSoup:
    """HTML without scripts, frames or styles, and with each table in a box that scrolls."""
    soup = BeautifulSoup(_CLEANER.clean(source), "html.parser")
    for table in soup.find_all("table"):
        table.wrap(soup.new_tag("div", attrs={"class": "scroll"}))
    return soup


def slug(heading: str) -> str:
    """A heading's anchor, as GitHub makes it. Jupyter's anchor has the same slug.

    >>> slug("The paper's formulas"), slug("The-paper's-formulas")
    ('the-papers-formulas', 'the-papers-formulas')
    """
    return re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-")


def finished(soup: BeautifulSoup, mathematics: Mathematics) -> Markup:
    """The final HTML of a block, with its formulas typeset."""

    def typeset(match: re.Match[str]) -> str:
        formula = mathematics.formula(html.unescape(match[2]).strip(), large=match[1] == "display")
        return f'<span class="display">{formula}</span>' if match[1] == "display" else formula

    return keep_punctuation(_FORMULA.sub(typeset, str(soup)))
