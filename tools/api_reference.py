"""Build the API reference with pdoc: `python tools/api_reference.py FOLDER`.

The table of public names in docs/reference/library.md says what goes in it.
"""

import re
import sys
from importlib import import_module
from pathlib import Path

import pdoc

LIBRARY = Path(__file__).resolve().parents[1] / "docs" / "reference" / "library.md"


def public_names() -> dict[str, list[str]]:
    """The public names of each module. A row of the table has a module in its first cell, and names in its second."""
    names: dict[str, list[str]] = {}
    for module, cell in re.findall(r"^\| `(binseq_sym[\w.]*)` \|([^|]*)\|", LIBRARY.read_text(encoding="utf-8"), re.M):
        names.setdefault(module, []).extend(re.findall(r"`(\w+)`", cell))
    return names


def build(folder: Path) -> None:
    modules = {import_module(module): names for module, names in public_names().items()}
    for module, names in modules.items():
        # pdoc shows what `__all__` lists, and reads only what is in the module's own namespace.
        vars(module).update({name: getattr(module, name) for name in names}, __all__=names)
    pdoc.render.configure(docformat="numpy")
    pdoc.pdoc(*(module.__name__ for module in modules), output_directory=folder)


if __name__ == "__main__":
    build(Path(sys.argv[1]))
