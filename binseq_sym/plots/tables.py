"""Short tables of numbers, for notebooks."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from binseq_sym.proof.claims.claim import prose
from binseq_sym.proof.claims.markdown import markdown


@dataclass(frozen=True)
class Table:
    rows: list[list[str]]

    def __repr__(self) -> str:
        return "\n".join(" | ".join(row) for row in self.rows)

    def _repr_markdown_(self) -> str:
        head, *body = ([markdown(prose(cell)) for cell in row] for row in self.rows)
        return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["--:"] * len(head), *body))


def table(columns: Mapping[Any, Mapping[Any, Any]], index: str = "`n`", digits: int = 6) -> Table:
    """A column for each label's {row: number}, rounded to `digits`.

    >>> table({"third": {10**6: 1 / 3, "limit": 0.25}}, digits=3)
    `n` | third
    `10^6` | 0.333
    limit | 0.250
    """
    keys = dict.fromkeys(key for column in columns.values() for key in column)
    body = [[_label(key), *(f"{float(column[key]):#.{digits}g}" for column in columns.values())] for key in keys]
    return Table([[index, *map(str, columns)], *body])


def _label(key: Any) -> str:
    zeros = len(str(key)) - 1
    return f"`10^{zeros}`" if zeros > 1 and key == 10**zeros else str(key)
