"""Pointing a page's links and images into the site. One that leads nowhere there becomes plain text."""

import hashlib
import os
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from bs4 import Tag

from binseq_sym.suite.runner.copies import MANUAL, TABLE
from binseq_sym.suite.runner.notebook import SUITE
from binseq_sym.suite.site.markup import slug
from binseq_sym.suite.site.page import IMAGES, Page, image, of_markdown

CLAIMS = "claims.html"
_REMOTE = re.compile(r"https?://|mailto:", re.IGNORECASE)
_PICTURES = {*IMAGES.values(), "jpeg"}


class Links:
    """The pages of a site, by their sources, and the images that they show.

    `left_out` are the user's Markdown files that some page links to, and that the user did not ask to publish.
    """

    def __init__(self) -> None:
        self.pages: dict[Path, Page] = {}
        self.images: dict[str, bytes] = {}
        self.left_out: set[Path] = set()

    def add_markdown(self, source: Path) -> Page:
        """Publish a Markdown file, given by its resolved path."""
        if source not in self.pages:
            self.pages[source] = of_markdown(self.free_name("docs", source.stem), source)
        return self.pages[source]

    def free_name(self, folder: str, stem: str) -> str:
        """A path that no page has, even where case does not count."""
        taken = {page.name.lower() for page in self.pages.values()}
        stem = re.sub(r"[^\w/-]+", "-", stem)
        names = (f"{folder}/{stem}{f'-{number}' if number > 1 else ''}.html" for number in range(1, len(taken) + 2))
        return next(name for name in names if name.lower() not in taken)

    def keep(self, content: bytes, suffix: str) -> str:
        """Add an image to the site, and return its path there."""
        name = f"images/{hashlib.sha256(content).hexdigest()[:16]}.{suffix}"
        self.images[name] = content
        return name

    def resolve(self) -> None:
        """Rewrite every page. A page of this package's own docs is published if another links to it."""
        done = 0
        while done < len(self.pages):
            page = list(self.pages.values())[done]
            for block, soup in page.soups():
                for tag in soup.find_all(["a", "area"], href=True):
                    self._link(tag, page)
                for tag in soup.find_all("img"):
                    self._image(tag, page, block.attachments)
            done += 1

    def _link(self, tag: Tag, page: Page) -> None:
        if _REMOTE.match(address := str(tag["href"])):
            return
        path, _, fragment = address.partition("#")
        source = _file(path, page) if path else page.source
        if source and source.suffix.lower() == ".md" and source not in self.pages:
            source = _original(source)
            if source == SUITE.parent / TABLE:
                tag["href"] = relative(CLAIMS, page.name)  # this run's, in place of the stored one
                return
            if _is_manual(source):
                self.add_markdown(source)
            elif not _is_manual(page.source):
                self.left_out.add(source)
        if source is None or source not in self.pages:
            tag.name, tag.attrs = "span", {"class": "absent", "title": "Not part of this export"}
            return
        target, fragment = self.pages[source], unquote(fragment)
        # A link whose words are the id of a claim leads to it. Those of `verify --markdown` are such.
        wanted = (fragment, slug(fragment)) if fragment else (f"claim:{tag.get_text()}",)
        anchor = next((name for name in wanted if name in target.anchors), "")
        tag["href"] = relative(target.name, page.name, anchor)

    def _image(self, tag: Tag, page: Page, attachments: Mapping[str, Mapping[str, Any]]) -> None:
        address = str(tag.get("src", ""))
        if address.startswith("data:image/"):
            return
        picture = image(attachments.get(unquote(address).removeprefix("attachment:"), {}))
        if not picture and (file := _file(address, page)) and (suffix := file.suffix[1:].lower()) in _PICTURES:
            picture = file.read_bytes(), suffix
        if picture:
            tag["src"] = relative(self.keep(*picture), page.name)
            return
        # The page fetches nothing, so an image on the web becomes a link to it.
        words = str(tag.get("alt") or address)
        linked = _REMOTE.match(address) and not tag.find_parent("a")
        stand_in = Tag(name="a", attrs={"href": address}) if linked else Tag(name="span", attrs={"class": "absent"})
        stand_in.string = words
        tag.replace_with(stand_in)


def relative(name: str, page: str, anchor: str = "") -> str:
    """The address of a file of the site, from one of its pages.

    >>> relative("docs/a b.html", "notebooks/guides/c.html", "top")
    '../../docs/a%20b.html#top'
    """
    return quote(posixpath.relpath(f"/{name}", posixpath.dirname(f"/{page}"))) + (
        f"#{quote(anchor, ':')}" if anchor else ""
    )


def _is_manual(page: Path) -> bool:
    return page.is_relative_to(SUITE.parent / "docs")


def _original(page: Path) -> Path:
    """The package's own page, if this is `binseq notebooks`' copy of one. The copy may hold private notes."""
    for folder in (folder for folder in page.parents if folder.name == MANUAL):
        place = page.relative_to(folder)
        if (original := SUITE.parent / (TABLE if place == Path(TABLE) else "docs" / place)).is_file():
            return original
    return page


def _file(address: str, page: Page) -> Path | None:
    """The file that a relative address names, if there is one."""
    if re.match(r"[/\\]|[A-Za-z][\w+.-]*:", name := unquote(address.partition("?")[0])):
        return None
    path = page.source.parent / name
    return path.resolve() if os.path.isfile(path) else None  # noqa: PTH113  Path's raises on a name that is too long
