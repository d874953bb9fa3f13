import json
import re
from pathlib import Path
from urllib.parse import unquote

from binseq_sym.suite.export_folder import write_tree
from binseq_sym.suite.runner.catalogue import copy_suite
from binseq_sym.suite.runner.copies import contents


def test_no_link_in_a_copy_of_the_suite_is_dead(tmp_path):
    links = []
    for path in copy_suite(tmp_path / "mine"):
        text = path.read_text(encoding="utf-8")
        if path.suffix == ".ipynb":
            cells = json.loads(text)["cells"]
            text = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
        addresses = re.findall(r"\]\((?!http)([^)#\s]*[./][a-z][^)#\s]*)", text)
        links += [(path.parent / unquote(address)).resolve() for address in addresses]
    assert {"CLAIMS.md", "claims.md"} <= {link.name for link in links}
    assert [link for link in links if not link.is_file() or not link.is_relative_to(tmp_path.resolve() / "mine")] == []


def test_only_links_change_and_only_linked_pages_come(tmp_path):
    cells = [{"cell_type": kind, "source": "[a [b]](../docs/a.md#c)"} for kind in ("markdown", "code")]
    files = {
        "notebooks/n.ipynb": json.dumps({"cells": cells}),
        "docs/a.md": "[n](../notebooks/n.ipynb) [code](../tests/t.py) `S[n](x)` [web](https://example.invalid/a.md)",
        "docs/unlinked.md": "",
    }
    write_tree({name: text.encode() for name, text in files.items()}, tmp_path)
    made = contents(tmp_path / "notebooks", [tmp_path / "notebooks/n.ipynb"])
    sources = [cell["source"] for cell in json.loads(made.pop(Path("n.ipynb")))["cells"]]
    assert sources == [["[a [b]](binseq-docs/a.md#c)"], "[a [b]](../docs/a.md#c)"]
    assert made == {Path("binseq-docs/a.md"): b"[n](../n.ipynb) code `S[n](x)` [web](https://example.invalid/a.md)"}
