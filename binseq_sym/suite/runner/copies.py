"""The files of a copy of the suite. The pages that its notebooks link to come with it, so that no link is dead."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, unquote

MANUAL = "binseq-docs"  # not `docs`, which the user's folder may well have
TABLE = "CLAIMS.md"
_LINK = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(([\w./%-]+)(#[^)\s]*)?\)")


def contents(suite: Path, files: Sequence[Path]) -> dict[Path, bytes]:
    """What to write for these files of the suite, by its path in the copy."""
    places = {file: file.relative_to(suite) for file in files}
    sources = list(files)

    def relinked(text: str, source: Path) -> str:
        def link(match: re.Match[str]) -> str:
            words, address, anchor = match.groups("")
            target = Path(os.path.normpath(source.parent / unquote(address)))
            if target not in places and (place := _in_manual(target, suite.parent)):
                places[target] = place
                sources.append(target)
            if target in places:
                moved = Path(os.path.relpath(places[target], places[source].parent))
                return f"[{words}]({quote(moved.as_posix())}{anchor})"
            # It leads to the rest of the repository, or else is no link, such as `S[n](x)`.
            return words if address.startswith("../") or target.exists() else match[0]

        return _LINK.sub(link, text)

    made = {}
    for source in sources:  # which grows as links are found
        content = source.read_bytes()
        if source.suffix == ".md":
            content = relinked(content.decode(), source).encode()
        elif source.suffix == ".ipynb":
            notebook = json.loads(content)
            for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"):
                cell["source"] = relinked("".join(cell["source"]), source).splitlines(keepends=True)
            if notebook != json.loads(content):
                content = f"{json.dumps(notebook, indent=1, ensure_ascii=False)}\n".encode()
        made[places[source]] = content
    return made


def _in_manual(file: Path, root: Path) -> Path | None:
    """Where a copy keeps this file, if it is the table of claims or a page of the docs."""
    if file.suffix != ".md" or not file.is_file():
        return None
    if file.is_relative_to(root / "docs"):
        return MANUAL / file.relative_to(root / "docs")
    return Path(MANUAL, TABLE) if file == root / TABLE else None
