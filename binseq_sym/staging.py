"""The one writer of users' files: all of them are written, or none."""

import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory


def write_files(files: Mapping[Path, Iterable[bytes]], remove: Collection[Path] = ()) -> None:
    """Write some files and remove others, so that a failure leaves everything as it was.

    Each file is first written to a hidden folder beside its place. Once all are whole they are renamed, which can be
    undone. A file that is replaced keeps its permissions, and a link to it stays a link. Missing folders are made.

    Parameters
    ----------
    files : mapping of Path to iterable of bytes
        The contents of each file, in pieces. A pipe or a device is written directly.
    remove : collection of Path
        Files to remove first. One that is also in `files` is made anew.

    Raises
    ------
    OSError
        With the name of the file that could not be written.
    """
    with ExitStack() as new_folders:
        with ExitStack() as cleanup, ExitStack() as undo:

            @cache
            def scratch(folder: Path) -> Path:
                for missing in reversed([*takewhile(lambda path: not path.exists(), (folder, *folder.parents))]):
                    missing.mkdir()
                    new_folders.callback(missing.rmdir)
                return Path(cleanup.enter_context(TemporaryDirectory(prefix=".binseq-", dir=folder)))

            # Each rename: the name for messages, the source and the target.
            renames = [(path, path, scratch(path.parent) / f"removed-{n}") for n, path in enumerate(remove)]
            removed = set(remove)
            for number, (path, content) in enumerate(files.items(), 1):
                with _named(path):
                    replaces = path.exists() and path not in removed
                    if replaces and not path.is_file():
                        _write(path, content)
                        continue
                    target = path if path in removed else Path(os.path.realpath(path))
                    _write(staged := scratch(target.parent) / f"new-{number}", content)
                    if replaces:
                        shutil.copymode(target, staged)
                        if number < len(files):  # the last rename is never undone, so it needs no backup
                            renames.append((path, target, staged.with_name(f"old-{number}")))
                    renames.append((path, staged, target))
            for path, source, target in renames:
                with _named(path):
                    source.replace(target)
                if source is not renames[-1][1]:
                    undo.callback(target.replace, source)
            undo.pop_all()
        new_folders.pop_all()


def _write(path: Path, content: Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(content)


@contextmanager
def _named(path: Path) -> Iterator[None]:
    """Make an error name the user's file, and not the hidden one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
