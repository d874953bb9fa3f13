"""Reading a notebook. Only the sources of its cells are kept, so no stored output or tag can sway a run."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import nbformat

SUITE = Path(str(files("binseq_sym.notebooks"))).resolve()

_COMMENT = re.compile(r"^\s*#.*", re.MULTILINE)
_DECLARATION = re.compile(r"""\bClaim\(\s*(?:id\s*=\s*)?["']([\w.-]+)["']""")
_QUOTED = re.compile(r"""(?<!corrected_by=)["']([\w.-]+)["']""")
_HEADING = re.compile(r"\s*# +([^\r\n]+)")


@dataclass(frozen=True)
class Notebook:
    """A notebook as it was read from its file."""

    path: Path  # absolute
    name: str  # `correlation/lemma_1` in the suite; otherwise the path as the user gave it
    heading: str  # empty if it does not open with one
    cells: list[str]  # the code cells that are not blank, which Jupyter's "Run All" numbers from 1
    document: Sequence[nbformat.NotebookNode] = ()  # its prose and code cells that are not blank, in order

    @property
    def in_suite(self) -> bool:
        """Whether it ships with the package."""
        return self.path.is_relative_to(SUITE)

    @property
    def needs_claims(self) -> bool:
        """Whether it fails if it makes no claim. The suite's overview and guides, and unchanged copies, do not."""
        excused = [path for pattern in ("*overview.ipynb", "guides/*.ipynb") for path in SUITE.glob(pattern)]
        return not any(path.name == self.path.name and read(path).cells == self.cells for path in excused)

    @property
    def declared(self) -> set[str]:
        """The ids that its source spells out as `Claim("id"`. This shows that they exist, not that they hold."""
        return {name for cell in self.cells for name in _DECLARATION.findall(_COMMENT.sub("", cell))}

    @property
    def quoted(self) -> set[str]:
        """The strings of its source that could be ids of claims that it uses."""
        return {name for cell in self.cells for name in _QUOTED.findall(_COMMENT.sub("", cell))} - self.declared


def name_of(path: Path) -> str:
    """A notebook's name in messages: `correlation/lemma_1` in the suite, and otherwise its path."""
    if not path.resolve().is_relative_to(SUITE):
        return path.as_posix()
    inside = path.resolve().relative_to(SUITE)
    return inside.with_name(re.sub(r"^\d+_", "", inside.stem)).as_posix()


def read(path: Path) -> Notebook:
    """Read a notebook, or raise a ValueError that says why the file is not one."""
    try:
        # Given bytes, json tells UTF-8, -16 and -32 apart, and drops a byte-order mark.
        data = json.loads(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path} is not a Jupyter notebook: it is not valid JSON ({error})") from None
    try:
        # Not nbformat.reads, whose validation logs complaints about outputs and metadata that we never look at.
        document = nbformat.convert(nbformat.reader.reads(json.dumps(data)), 4)
        language = document.metadata.get("kernelspec", {}).get("language", "python").lower()
        sources: dict[str, list[str]] = {"code": [], "markdown": [], "raw": []}
        for cell in document.cells:
            sources[cell.cell_type] += [cell.source] if cell.source.strip() else []
    except (ValueError, nbformat.ValidationError, AttributeError, KeyError, TypeError):
        raise ValueError(f"{path} is not a Jupyter notebook: it is JSON, but not in the notebook format") from None
    if not language.startswith("python"):
        raise ValueError(f"{path} is not a Python notebook: its language is {language}")
    heading = _HEADING.match("".join(sources["markdown"][:1]))
    shown = [cell for cell in document.cells if cell.cell_type != "raw" and cell.source.strip()]
    return Notebook(path.resolve(), name_of(path), heading[1].strip() if heading else "", sources["code"], shown)
