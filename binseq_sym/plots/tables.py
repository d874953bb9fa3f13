"""Short tables of numbers, for notebooks."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, SupportsFloat

from binseq_sym.proof.claims.markdown import markdown
from binseq_sym.proof.claims.words import prose


@dataclass(frozen=True)
class Table:
    """Rows of text, the heading first. A notebook shows it as Markdown."""

    rows: list[list[str]]

    def __repr__(self) -> str:
        return "\n".join(" | ".join(row) for row in self.rows)

    def _repr_markdown_(self) -> str:
        head, *body = ([markdown(prose(cell)) for cell in row] for row in self.rows)
        return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["--:"] * len(head), *body))


def table(columns: Mapping[Any, Mapping[Any, SupportsFloat]], index: str = "`n`", digits: int = 6) -> Table:
    """Make a short table of numbers, for a notebook to show.

    Parameters
    ----------
    columns : mapping of label to mapping
        For each heading, {row: number}. All columns have the same rows. A formula goes between backquotes.
    index : str
        The heading of the rows' labels.
    digits : int
        Significant digits.

    Returns
    -------
    Table
        It is shown as Markdown in a notebook, and as text elsewhere.

    Examples
    --------
    >>> table({"third": {10**6: 1 / 3, "limit": 0.25}}, digits=3)
    `n` | third
    `10^6` | 0.333
    limit | 0.250
    """
    if not all(hasattr(column, "keys") for column in columns.values()):
        raise ValueError("each column is a mapping from a row's label to a number, as in {10: 0.5, 100: 0.25}")
    keys = dict.fromkeys(key for column in columns.values() for key in column.keys())  # noqa: SIM118  of a Series too
    if short := [heading for heading, column in columns.items() if len(column) < len(keys)]:
        raise ValueError(f"all columns have the same rows, and {short[0]!r} lacks some")
    body = [[_label(key), *(f"{float(column[key]):#.{digits}g}" for column in columns.values())] for key in keys]
    return Table([[index, *map(str, columns)], *body])


def _label(key: Hashable) -> str:
    zeros = len(str(key)) - 1
    return f"`10^{zeros}`" if zeros > 1 and key == 10**zeros else str(key)
