"""What the tests of the book and of the site share: pdflatex's complaints, and a browser's."""

import os
import re
import shutil
from urllib.parse import unquote, urldefrag

import pytest
from playwright.sync_api import sync_playwright

from binseq_sym.suite.latex import pdf

from . import firefox

WIDTHS = (1280, 360)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

# What is wrong with the page as it is laid out. Code may hold dollars and backslashes; no other text may.
INSPECT = r"""async () => {
  document.querySelectorAll("details").forEach(details => details.open = true);
  await document.fonts.ready;
  const faults = [], all = selector => [...document.querySelectorAll(selector)];
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) faults.push(`overflows to ${root.scrollWidth}`);
  all("code.raw, merror").forEach(formula => faults.push(`raw: ${formula.textContent}`));
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const {data, parentElement} = texts.currentNode;
    if (/\$|\\[A-Za-z]|<\/?m[a-z]+>/.test(data) && !parentElement.closest("pre, code")) faults.push(`raw: ${data}`);
  }
  all("img").filter(image => !image.naturalWidth).forEach(image => faults.push(`no image: ${image.src}`));
  if (all("math").length && ![...document.fonts].some(font => font.status == "loaded")) faults.push("no font");
  return {faults, links: all("a[href]").map(a => a.href), anchors: all("[id], a[name]").map(tag => tag.id || tag.name)};
}"""


def program(name):
    """CI has every program, and fails without one."""
    if not shutil.which(name) and not os.environ.get("CI"):
        pytest.skip(f"needs {name}")
    return shutil.which(name) or name


@pytest.fixture(scope="session")
def compiled():
    """Gives the PDF of some files, and pdflatex's complaints."""
    program("pdflatex")

    def compiled(files):
        document, log = pdf.build(files)
        kinds = r"Overfull|Missing character|LaTeX Warning|Package \w+ Warning|.*undefined references"
        return document, re.findall(rf"^(?:{kinds}).*", log, re.MULTILINE)

    return compiled


@pytest.fixture(scope="session")
def pdftotext():
    return program("pdftotext")


@pytest.fixture
def tab():
    """A tab of Chromium. It is closed after each test, since its event loop would be in the way of the runner's."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)
        yield browser.new_page(offline=True)
        browser.close()


@pytest.fixture(scope="session")
def firefox_tab():
    with firefox.opened(program("firefox-esr")) as tab:
        yield tab


@pytest.fixture(params=["chromium", "firefox"])
def either_tab(request):
    """A tab of each browser in turn, since they lay out MathML differently."""
    return request.getfixturevalue("tab" if request.param == "chromium" else "firefox_tab")


@pytest.fixture
def browsed(either_tab):
    """Gives all that is wrong with the site in a folder, on a desktop and on a phone. Only Chromium logs requests."""
    tab = either_tab

    def browsed(folder):
        faults, anchors, links = set(), {}, set()
        inside = (f"{folder.as_uri()}/", "data:")
        if not isinstance(tab, firefox.Tab):
            tab.on("request", lambda request: request.url.startswith(inside) or faults.add(f"requests {request.url}"))
            tab.on("requestfailed", lambda request: faults.add(f"fails to load {request.url}"))
            tab.on("console", lambda message: faults.add(f"logs {message.text}"))
        for path in sorted(folder.rglob("*.html")):
            tab.goto(path.as_uri())
            for width in WIDTHS:
                tab.set_viewport_size({"width": width, "height": 800})
                found = tab.evaluate(INSPECT)
                faults |= {f"{path.name}: {fault}" for fault in found["faults"]}
            anchors[unquote(path.as_uri())] = found["anchors"]
            if len(set(found["anchors"])) < len(found["anchors"]):
                faults.add(f"{path.name}: an anchor is repeated")
            links |= {link for link in found["links"] if not link.startswith(("http", "mailto"))}
        files = {unquote(path.as_uri()) for path in folder.rglob("*") if path.is_file()}
        for link in links:
            address, anchor = map(unquote, urldefrag(link))
            if address not in files or (anchor and anchor not in anchors[address]):
                faults.add(f"broken link {link}")
        return sorted(faults)

    return browsed
