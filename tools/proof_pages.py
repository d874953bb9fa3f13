"""Write the docs' lists of trusted files and of textbook theorems: `python tools/proof_pages.py`.

Each replaces what follows the mark in its page.
"""

import ast
import re
from itertools import groupby
from pathlib import Path

from binseq_sym.proof.library import Entry, entries

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "binseq_sym"
MARK = "<!-- `make docs` writes the rest of this page. -->\n"
BOOKKEEPING = (
    *("checker.py", "deciders.py", "reasoning.py", "theory.py"),
    *(f"claims/{name}.py" for name in ("claim", "grading", "proof", "record", "registry", "ledger", "statements")),
)


def trusted_files() -> dict[str, list[Path]]:
    """The files that a proof trusts, by part."""
    proof = PACKAGE / "proof"
    kernel, language = (
        sorted(path for path in (proof / name).rglob("*.py") if line_count(path) > 1) for name in ("kernel", "language")
    )
    return {
        "The kernel": kernel,
        "The language": language,
        "The library": [proof / "library/__init__.py", *sorted((proof / "library").glob("*.toml"))],
        "Numerics": _numerics(kernel + language),
        "Bookkeeping": [proof / name for name in BOOKKEEPING],
    }


def _numerics(paths: list[Path]) -> list[Path]:
    """The modules of `numeric/` that these files import, at any depth."""
    found: list[Path] = []
    for path in (pending := list(paths)):
        for name in re.findall(r"from binseq_sym\.(numeric\.[\w.]+) import", path.read_text("utf-8")):
            if (module := PACKAGE / f"{name.replace('.', '/')}.py") not in found:
                found.append(module)
                pending.append(module)
    return sorted(found)


def line_count(path: Path) -> int:
    return len(path.read_bytes().splitlines())


def trust() -> str:
    parts = trusted_files()
    totals = [[part, str(len(paths)), f"{sum(map(line_count, paths)):,}"] for part, paths in parts.items()]
    blocks = [_table(["Part", "Files", "Lines"], totals)]
    for part, paths in parts.items():
        rows = [[f"`{path.relative_to(PACKAGE).as_posix()}`", str(line_count(path)), _job(path)] for path in paths]
        blocks += [f"### {part}", _table(["In `binseq_sym/`", "Lines", "Job"], rows)]
    return "\n\n".join(blocks)


def _job(path: Path) -> str:
    if path.suffix == ".toml":
        return f"[{sum(entry.subject == path.stem for entry in entries().values())} theorems](theorems.md#{path.stem})"
    return (ast.get_docstring(ast.parse(path.read_bytes())) or "").partition("\n")[0]


def theorems() -> str:
    blocks = []
    for subject, group in groupby(entries().values(), lambda entry: entry.subject):
        blocks += [f"## {subject.capitalize()}", _table(["Name", "Given", "States", "Source"], list(map(_row, group)))]
    return "\n\n".join(blocks)


def _row(entry: Entry) -> list[str]:
    ends = f". {' and '.join(f'`{end}`' for end in entry.infinite)} may be infinite" if entry.infinite else ""
    given = "; ".join(f"`{premise}`" for premise in entry.given)
    return [f"`{entry.name}`: {entry.title}", given, f"`{entry.states}`{ends}", entry.source]


def _table(head: list[str], rows: list[list[str]]) -> str:
    lines = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in (head, ["---"] * len(head), *rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


PAGES = {ROOT / "docs/reference/trust.md": trust, ROOT / "docs/reference/theorems.md": theorems}


def current(page: Path) -> str:
    """What the page should hold."""
    opening, _ = page.read_text("utf-8").split(MARK)
    return f"{opening}{MARK}\n{PAGES[page]()}\n"


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(current(page), "utf-8")
