"""Claims' formal statements as text, and the index through which one notebook uses those of another."""

import json
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

from binseq_sym.proof.language.functions import BUILTINS
from binseq_sym.proof.language.terms import Term, make

INDEX = "statements.json"
FORMAT = 1
_MARK = "binseq_index"
MAX_PARENTS = 3  # folders above a notebook's in which an index is sought


def written(hypotheses: list[Term], conclusion: Term) -> str:
    """One line of JSON: each distinct part once, as its form, its value and the places of its arguments."""
    places: dict[Term, int] = {}
    rows: list[list[Any]] = []

    def place(term: Term) -> int:
        if term not in places:
            args = [place(arg) for arg in term.args]
            value = (
                term.value.name
                if term.op == "call"
                else f"{term.value.numerator:x}/{term.value.denominator:x}"
                if term.op == "num"
                else term.value
            )
            places[term] = len(rows)
            rows.append([term.op, value, *args])
        return places[term]

    roots = [place(formula) for formula in (*hypotheses, conclusion)]
    return _line([rows, roots])


def parsed(line: str) -> tuple[list[Term], Term]:
    """The hypotheses and the conclusion that `written` wrote."""
    try:
        rows, roots = json.loads(line)
        terms: list[Term] = []
        for op, value, *args in rows:
            if op == "num":
                value = Fraction(*(int(part, 16) for part in value.split("/")))
            terms.append(make(op, *(terms[arg] for arg in args), value=BUILTINS[value] if op == "call" else value))
        *hypotheses, conclusion = (terms[root] for root in roots)
    except (ValueError, TypeError, LookupError, AttributeError, ZeroDivisionError):
        raise ValueError(f"{INDEX} is damaged: write it again with `binseq index`") from None
    return hypotheses, conclusion


def digest(line: str) -> str:
    return sha256(line.encode()).hexdigest()[:32]


def indexed(id: str) -> str | None:
    """A claim's statement, from the nearest index that has it: in this folder, in one above it, or the suite's own.

    It is empty for a claim that is stated only in words, and None for one that no index has.
    """
    folders = [*searched(Path.cwd()), Path(str(files("binseq_sym.notebooks")))]
    paths = (folder / INDEX for folder in folders if is_index(folder / INDEX))
    return next((index[id] for path in paths if id in (index := read_index(path))), None)


def searched(folder: Path) -> list[Path]:
    """The folders in which a notebook of this folder seeks an index, nearest first."""
    return [folder, *folder.parents[:MAX_PARENTS]]


def is_index(path: Path) -> bool:
    """Whether the file is an index, even a damaged one, and not another file of that name."""
    try:
        with path.open("rb") as file:
            return f'"{_MARK}"'.encode() in file.read(100)
    except OSError:
        return False


def read_index(path: Path) -> dict[str, str]:
    """The statements of an index, by id."""
    try:
        return dict(_statements(path.read_bytes()))
    except (ValueError, TypeError, LookupError, AttributeError):
        raise ValueError(f"{path} is damaged: write it again with `binseq index {path.parent}`") from None


@lru_cache(maxsize=MAX_PARENTS + 2)
def _statements(content: bytes) -> dict[str, str]:
    data = json.loads(content)
    if data[_MARK] != FORMAT:
        raise ValueError
    return {id: _line(parts) if parts else "" for id, parts in data["statements"].items()}


def index_text(statements: Mapping[str, str]) -> str:
    """The index of these statements. A blank line parts each from the next, so that git merges changes to both."""
    lines = ",\n\n".join(f"{json.dumps(id)}: {line or 'null'}" for id, line in sorted(statements.items()))
    return f'{{"{_MARK}": {FORMAT}, "statements": {{\n\n{lines}\n\n}}}}\n'


def _line(parts: list[Any]) -> str:
    return json.dumps(parts, separators=(",", ":"))
