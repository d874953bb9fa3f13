"""Keeping the index: the statement of each claim that is made in one notebook and used in another.

A kernel reads the index, so that a notebook runs alone. It is no evidence: a claim that is known only from the index
counts as not run, and the ledger compares each statement that a proof took with the one that was proved.
"""

import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from binseq_sym.proof.claims.statements import MAX_PARENTS, index_text, is_index, read_index, searched
from binseq_sym.staging import write_files
from binseq_sym.suite.runner.catalogue import declared_elsewhere, index_of, readable, served_by, suite_index
from binseq_sym.suite.runner.kernels import Run, run_all
from binseq_sym.suite.runner.notebook import Notebook
from binseq_sym.suite.runner.report import Fault

MAX_NAMED = 5  # ids in a message


def update(
    notebooks: Sequence[Notebook], runner: Callable[[Sequence[Notebook]], list[Run]] = run_all
) -> tuple[Path, list[str], list[Run]]:
    """Run notebooks, and bring their index up to date.

    A notebook is run again only if it failed without a statement that is now known, or took one that has changed.
    Another notebook is run only if it makes a claim that these use and that the index lacks.

    Parameters
    ----------
    notebooks : sequence of Notebook
        If they are all that the index serves, and none fails, entries that are no longer used are dropped.
    runner : callable
        Runs notebooks, as `run_all` does.

    Returns
    -------
    path : Path
        The index.
    changed : list of str
        The ids whose entries were added, changed or dropped.
    runs : list of Run
        The last run of each notebook.

    Raises
    ------
    ValueError
        If no one index can serve the notebooks, or another file has its name.
    """
    path = _checked_place(notebooks)
    whole = _is_whole(path, notebooks)
    before = _held(path, whole)
    neighbours = readable(served_by(path))
    quoted = {id for notebook in neighbours for id in notebook.quoted}
    inherited = {} if path == suite_index() else _held(suite_index())
    local = {id for notebook in neighbours for id in notebook.declared}
    makers = {
        id: notebook for notebook in (*readable(served_by(suite_index())), *neighbours) for id in notebook.declared
    }

    statements, pending = before, list(notebooks)
    runs: dict[Path, Run] = {}
    _write(path, statements)  # a damaged index would stop each notebook
    while pending:
        runs |= {run.notebook.path: run for run in runner(pending)}
        made, used = _made(runs.values()), _used(runs.values())
        seen, wanted = statements, {*statements, *used, *quoted}
        _write(path, statements := seen | {id: line for id, line in made.items() if id in wanted})
        changed = {id for id, line in statements.items() if line != seen.get(id, "")}
        known = {*made, *(() if whole else statements), *(inherited.keys() - local)}
        lacking = {makers[id].path: makers[id] for id in sorted(used - known) if id in makers}
        pending = [run.notebook for run in runs.values() if _depends(run, changed)]
        pending += [notebook for place, notebook in lacking.items() if place not in runs]
    if whole and not any(map(_failed, runs.values())):
        _write(path, statements := {id: line for id, line in made.items() if id in used})
    return path, _differing(before, statements), list(runs.values())


def faults(runs: Sequence[Run]) -> list[Fault]:
    """What is wrong with the notebooks' index. Only a run of all the notebooks that it serves can tell."""
    notebooks = [run.notebook for run in runs]
    path = index_of(notebooks)
    if not is_index(path) or not _is_whole(path, notebooks):
        return []
    try:
        held = read_index(path)
    except ValueError as error:
        return [Fault(path.name, None, None, str(error))]
    served = set(served_by(path))
    made = _made(run for run in runs if run.notebook.path in served)
    wanted = {*held, *_used(runs)}
    # A claim that failed, or that was not reached, is reported as such. Its entry may well be right.
    unknown = held.keys() if any(map(_failed, runs)) else held.keys() & declared_elsewhere(notebooks)
    current = {id: held[id] for id in unknown} | _made(runs)
    due = {id: line for id, line in current.items() if id in held or (id in made and id in wanted)}
    if not (stale := _differing(held, due)):
        return []
    names = ", ".join(stale[:MAX_NAMED]) + f" and {len(stale) - MAX_NAMED} more" * (len(stale) > MAX_NAMED)
    command = "binseq index" if path == suite_index() else f"binseq index {shlex.quote(str(path.parent))}"
    return [Fault(path.name, None, None, f"the index is stale for {names}: run `{command}`")]


def _checked_place(notebooks: Sequence[Notebook]) -> Path:
    path = index_of(notebooks)
    if path.exists() and not is_index(path):
        raise ValueError(f"{path} is not an index of statements, so it was left alone: move it, or the notebooks")
    for notebook in notebooks:
        if not notebook.in_suite and path.parent not in searched(notebook.path.parent):
            raise ValueError(f"{notebook.name} would not find {path}, which is over {MAX_PARENTS} folders above it")
    return path


def _is_whole(path: Path, notebooks: Sequence[Notebook]) -> bool:
    return set(served_by(path)) <= {notebook.path for notebook in notebooks}


def _held(path: Path, replaceable: bool = False) -> dict[str, str]:
    with suppress(*[ValueError] * replaceable):
        return read_index(path) if path.exists() else {}
    return {}


def _write(path: Path, statements: Mapping[str, str]) -> None:
    content = index_text(statements).encode()
    if not path.exists() or path.read_bytes() != content:
        write_files({path: [content]})


def _made(runs: Iterable[Run]) -> dict[str, str]:
    """The statements of the claims whose own steps passed, even in a notebook that stopped later."""
    return {record.id: record.formal for run in runs for record in run.records if not record.faults}


def _used(runs: Iterable[Run]) -> set[str]:
    """The ids that a notebook uses before it has made them, if it ever does."""
    found = set()
    for run in runs:
        earlier: set[str] = set()
        for record in run.records:
            found |= set(record.uses) - earlier
            earlier.add(record.id)
    return found


def _failed(run: Run) -> bool:
    return bool(run.stop) or any(record.faults for record in run.records)


def _depends(run: Run, changed: set[str]) -> bool:
    taken = {id for record in run.records for id in record.recalled}
    return bool(changed & _used([run]) & (changed if _failed(run) else taken))


def _differing(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    return sorted({id for id, _ in old.items() ^ new.items()})
