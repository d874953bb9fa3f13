"""Putting an export into a folder that may hold an earlier one, and the user's own files too.

A manifest lists what an export wrote, with checksums. Only a file that still matches it is replaced or removed.
"""

import hashlib
import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from binseq_sym.staging import write_files

MANIFEST = ".binseq-export.json"


def write_tree(files: Mapping[str, bytes], folder: Path) -> None:
    """Write each file at its path below the folder, with no manifest."""
    write_files({folder / name: [content] for name, content in files.items()})


def check_room(names: Collection[str], folder: Path) -> None:
    """Raise if a file of the user's stands where one of these would go."""
    ours = _untouched(folder)
    for name in names:
        path = folder / name
        for parent in path.parents:
            if parent.exists() and not parent.is_dir():
                raise NotADirectoryError(f"{parent} is not a folder")
        if name not in ours and (path.exists() or path.is_symlink()):
            raise FileExistsError(f"{path} is not as an export wrote it: move it away, or choose another folder")


def publish(files: Mapping[str, bytes], folder: Path) -> None:
    """Replace the folder's earlier export by these files: wholly, or not at all."""
    # An edited fragment or page of a claim that is gone can neither be deleted nor left to pass for a checked one.
    check_room([*files, *(name for name in _manifest(folder) if name.endswith((".tex", ".html")))], folder)
    manifest = {name: _checksum(content) for name, content in sorted(files.items())}
    new = {**files, MANIFEST: f"{json.dumps(manifest, indent=1)}\n".encode()}
    old = [name for name in [*_untouched(folder), MANIFEST] if (folder / name).exists()]
    write_files({folder / name: [content] for name, content in new.items()}, remove=[folder / name for name in old])
    for parent in (parent for name in old for parent in Path(name).parents[:-1]):
        with suppress(OSError):  # unless it is empty now
            (folder / parent).rmdir()


def _manifest(folder: Path) -> dict[str, str]:
    path = folder / MANIFEST
    if not path.exists():
        return {}
    try:
        manifest = json.loads(path.read_bytes())
    except ValueError:
        manifest = None
    if not isinstance(manifest, dict) or any(Path(name).anchor or ".." in Path(name).parts for name in manifest):
        raise ValueError(f"{path} is not the manifest of an export: choose another folder")
    return manifest


def _untouched(folder: Path) -> list[str]:
    return [
        name
        for name, checksum in _manifest(folder).items()
        if (folder / name).is_file() and _checksum((folder / name).read_bytes()) == checksum
    ]


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # git on Windows changes line ends
