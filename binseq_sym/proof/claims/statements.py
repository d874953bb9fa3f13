"""Claims' formal statements as text, and the index through which one notebook uses those of another."""

import json
from fractions import Fraction
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

from binseq_sym.proof.language.functions import BUILTINS
from binseq_sym.proof.language.terms import Term, make

INDEX = "statements.json"
FORMAT = 1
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
    return json.dumps([rows, roots], separators=(",", ":"))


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
    """A claim's statement, from the nearest index that has it: in this folder, in one above it, or the suite's own."""
    folders = [Path.cwd(), *Path.cwd().parents[:MAX_PARENTS], Path(str(files("binseq_sym.notebooks")))]
    paths = (path for folder in folders if (path := folder / INDEX).is_file())
    return next((index[id] for path in paths if id in (index := _index(path, path.stat().st_mtime_ns))), None)


@cache
def _index(path: Path, _changed: int) -> dict[str, str]:
    """Empty for a file of that name that is not an index."""
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return data["statements"] if isinstance(data, dict) and data.get("binseq_index") == FORMAT else {}


def index_text(statements: dict[str, str]) -> str:
    """The index of these statements, by id."""
    return json.dumps({"binseq_index": FORMAT, "statements": dict(sorted(statements.items()))}, indent=1) + "\n"
