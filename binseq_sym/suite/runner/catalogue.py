"""Finding notebooks: the suite's by name, and a user's by path."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from binseq_sym.proof.claims.statements import INDEX, MAX_PARENTS, is_index, searched
from binseq_sym.staging import write_files
from binseq_sym.suite.runner.copies import contents
from binseq_sym.suite.runner.notebook import SUITE, Notebook, name_of, read


def under(folder: Path) -> list[Path]:
    """The notebooks in a folder, at any depth, in reading order. Hidden ones, such as checkpoints, are left out."""
    found = folder.rglob("*.ipynb")
    return sorted(path for path in found if not any(part.startswith(".") for part in path.relative_to(folder).parts))


def select(targets: Sequence[str]) -> list[Notebook]:
    """Find and read notebooks.

    Parameters
    ----------
    targets : sequence of str
        Names in the suite, and paths of notebooks or folders. With none, the whole suite.

    Returns
    -------
    list of Notebook
        Each once, in the order given.

    Raises
    ------
    ValueError
        If a target names nothing, or a file is no Python notebook.
    """
    paths = [path for target in targets for path in _find(target)] if targets else _suite()
    return list({path.resolve(): read(path) for path in paths}.values())


def declared_elsewhere(notebooks: Sequence[Notebook]) -> set[str]:
    """The ids of claims that a run of these notebooks leaves out: in the suite, beside them, or under their index."""
    siblings = {path for notebook in notebooks for path in notebook.path.parent.glob("[!.]*.ipynb")}
    indexed = served_by(index) if is_index(index := index_of(notebooks)) else []
    others = readable({*under(SUITE), *siblings, *indexed} - {notebook.path for notebook in notebooks})
    ids = {id for notebook in others for id in notebook.declared}
    # A claim that this run should have made is missing, even if a copy of its notebook is in the same folder.
    return ids.difference(*(notebook.declared for notebook in notebooks))


def readable(paths: Iterable[Path]) -> list[Notebook]:
    """Notebooks that were not selected. One that cannot be read is skipped, so its claims show as missing."""
    notebooks = []
    for path in sorted(paths):
        with suppress(ValueError, OSError):
            notebooks.append(read(path))
    return notebooks


def index_of(notebooks: Sequence[Notebook]) -> Path:
    """The nearest index above all of these notebooks. If there is none, the place for one."""
    own = [notebook.path.parent for notebook in notebooks if not notebook.in_suite]
    if not own:
        return suite_index()
    above = (folder for folder in (own[0], *own[0].parents) if all(path.is_relative_to(folder) for path in own))
    common = next(above, own[0])  # two drives have no common folder
    return next((folder / INDEX for folder in searched(common) if is_index(folder / INDEX)), common / INDEX)


def served_by(index: Path) -> list[Path]:
    """The notebooks that are near enough to an index to find it."""
    found = (path for depth in range(MAX_PARENTS + 1) for path in index.parent.glob("[!.]*/" * depth + "[!.]*.ipynb"))
    return sorted(path.resolve() for path in found)


def suite_index() -> Path:
    """The index of the suite's statements."""
    return SUITE / INDEX


def copy_suite(folder: Path) -> list[Path]:
    """Copy the suite, and the docs that it links to, into a folder: all of it, or nothing if a file is in the way."""
    paths = [*_suite(), *filter(Path.exists, [suite_index()])]
    copies = {folder / place: content for place, content in contents(SUITE, paths).items()}
    for copy in copies:
        if copy.exists() or copy.is_symlink():
            raise FileExistsError(f"{copy} already exists, so nothing was copied: choose another folder")
    write_files({copy: [content] for copy, content in copies.items()})
    return list(copies)


def _suite() -> list[Path]:
    if paths := under(SUITE):
        return paths
    raise FileNotFoundError(f"the suite's notebooks are missing from {SUITE}")


def _find(target: str) -> list[Path]:
    if not target:  # as from an unset shell variable; Path would take it for the current folder
        raise ValueError("an empty argument names no notebook")
    path = Path(target)
    if path.is_file():
        return [path]
    if path.is_dir() and (inside := under(path)):
        return inside
    names = _names()
    if path.as_posix() in names:
        return names[path.as_posix()]
    if path.is_dir():
        raise ValueError(f"there is no notebook in the folder {target}")
    neighbours = [str(neighbour) for neighbour in path.parent.glob("*.ipynb")]
    nearest = get_close_matches(
        target, [*names, *neighbours], n=1, cutoff=0 if path.name == path.stem == target else 0.6
    )
    hint = f": did you mean {nearest[0]}?" if nearest else ""
    raise ValueError(f"{target} is neither a file nor a notebook of the suite{hint}")


def _names() -> dict[str, list[Path]]:
    """What each name selects. A notebook answers to `lemma_1`, `correlation/lemma_1` and `correlation`."""
    names: dict[str, list[Path]] = {}
    for path in under(SUITE):
        name = name_of(path)
        for alias in {name, *name.split("/")}:
            names.setdefault(alias, []).append(path)
    return names
