"""The two kinds of number that the estimators need, as arrays of doubles or of exact sympy numbers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray

from binseq_sym.density.measures import Measure, fair
from binseq_sym.density.words import MAX_DEPTH, BadWord, Words

Numbers = NDArray[Any]
"""An array of doubles, or of exact sympy numbers."""
LEAST_MASS = 2.0 ** -(MAX_DEPTH + 10)
"""The least reference mass in doubles. A density can be its reciprocal, and a sum of a few must not overflow."""


@dataclass(frozen=True)
class Arithmetic:
    """Ratios and reference masses, as doubles or, if `exact`, as sympy numbers."""

    reference: Measure
    exact: bool

    def ratios(self, tops: Numbers, bottoms: Numbers | int) -> Numbers:
        """Divide whole numbers, element by element."""
        return np.frompyfunc(sympy.Rational, 2, 1)(tops, bottoms) if self.exact else tops / bottoms

    def masses(self, words: Words) -> NDArray[Any]:
        """The reference measure of each word's cylinder."""
        if self.exact:
            return np.array([self.reference.mass(word) for word in words.strings().tolist()], object)
        if self.reference == fair():
            return np.ldexp(1.0, -words.lengths) if words.ragged else np.full(len(words), 2.0**-words.longest)
        logs = _log_masses(self.reference, words)
        if (tiny := np.isfinite(logs) & (logs < np.log(LEAST_MASS))).any():
            raise ValueError(
                f"{self.reference} gives {_shown(words.string(int(tiny.argmax())))} a mass under {LEAST_MASS:.0e},"
                " so its density is beyond doubles: choose a smaller depth or another reference measure"
            )
        return np.exp(logs)

    def require_mass(self, words: Words) -> None:
        """Raise BadWord for a word to which the reference gives no mass, since no density could produce it."""
        if has_full_support(self.reference, words.longest):
            return
        null = self.masses(words) == 0 if self.exact else np.isneginf(_log_masses(self.reference, words))
        if null.any():
            index = int(null.argmax())
            word = words.string(index)
            start = next(word[:end] for end in range(len(word) + 1) if self.reference.mass(word[:end]) == 0)
            raise BadWord(index, f"lies in {_shown(start)}, to which {self.reference} gives no mass")


def has_full_support(reference: Measure, depth: int) -> bool:
    """Whether every cylinder of this depth has some mass."""
    rules = (reference.rule(position) for position in range(1, depth + 1))
    return {0, 1}.isdisjoint(chance for rule in rules for chance in (rule.after_zero, rule.after_one))


def _log_masses(reference: Measure, words: Words) -> NDArray[np.float64]:
    logs = np.empty(len(words))
    sizes = np.bincount(words.lengths)
    for length, rows in enumerate(np.split(np.argsort(words.lengths, kind="stable"), sizes.cumsum())):
        if len(rows):
            logs[rows] = reference.packed_log_mass(words[rows].bytes(), length)
    return logs


def _shown(word: str) -> str:
    return f"[{word}]" if len(word) <= 64 else f"[{word[:30]}...{word[-30:]}] ({len(word)} bits)"
