"""Words and formulas, ready to be shown as plain text or typeset."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Span:
    """A run of prose, or a formula. `text` is raw; `tex` is our printer's, or an author's that was vetted."""

    text: str
    tex: str | None = None
    error: str | None = None  # why a formula between backquotes did not parse


Prose = list[Span]


def plain(prose: Prose) -> str:
    return "".join(span.text for span in prose)


@dataclass(frozen=True)
class Formula:
    """A chain of relations. Its `tex` is the first side, then one piece a link, such as `\\le x + y`."""

    text: str
    tex: list[str]

    @property
    def span(self) -> Span:
        return Span(self.text, " ".join(self.tex))


def listed(items: Iterable[Prose], separator: Literal[", ", "; "] = ", ") -> Prose:
    return [span for item in items for span in (Span(separator), *item)][1:]
