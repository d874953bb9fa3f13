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


def check_no_overwrite(names: Collection[str], folder: Path) -> None:
    """Raise an OSError if writing these files would overwrite one of the user's.

    Parameters
    ----------
    names : collection of str
        Paths within the folder.
    folder : Path
        It need not exist.
    """
    unedited = _unedited(folder)
    for name in names:
        path = folder / name
        for parent in path.parents:
            if parent.exists() and not parent.is_dir():
                raise NotADirectoryError(f"{parent} is not a folder")
        if name not in unedited and (path.exists() or path.is_symlink()):
            raise FileExistsError(f"{path} is not as an export wrote it: move it away, or choose another folder")


def publish(files: Mapping[str, bytes], folder: Path) -> None:
    """Replace the folder's earlier export, wholly or not at all.

    Parameters
    ----------
    files : mapping of str to bytes
        The contents of each file, by its path in the export.
    folder : Path
        It is made if need be.

    Raises
    ------
    FileExistsError
        If a file that the user wrote or edited is in the way.
    """
    # Refuse an edited file even if it is no longer needed: deleting it loses work, and keeping it looks checked.
    check_no_overwrite([*files, *(name for name in _manifest(folder) if name.endswith((".tex", ".html")))], folder)
    manifest = {name: _checksum(content) for name, content in sorted(files.items())}
    new = {**files, MANIFEST: f"{json.dumps(manifest, indent=1)}\n".encode()}
    old = [name for name in [*_unedited(folder), MANIFEST] if (folder / name).exists()]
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


def _unedited(folder: Path) -> list[str]:
    return [
        name
        for name, checksum in _manifest(folder).items()
        if (folder / name).is_file() and _checksum((folder / name).read_bytes()) == checksum
    ]


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # git on Windows changes line ends
