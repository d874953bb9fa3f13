"""One concrete model: a value for each variable, and the sources of chance that its random variables are made of."""

from dataclasses import dataclass, field
from fractions import Fraction

from binseq_sym.proof.language.prose import Prose
from binseq_sym.proof.language.terms import Term, num

MAX_OUTCOMES = 300  # that are written out for one expectation
REALS = tuple(num(Fraction(x)) for x in ("0", "1", "-1", "2", "1/2", "-3/2", "7/3", "-5", "1/50", "12", "-40", "5000"))
Truth = bool | None  # None if it cannot be told; `Undefined` is raised


@dataclass(frozen=True)
class Source:
    """A random variable, or an i.i.d. family, that is independent of every other source."""

    points: tuple[tuple[Term, Fraction], ...] = ()  # its values and their probabilities, if there are few
    facts: tuple[Term, ...] = ()  # what is true of it by construction, for the prover
    law: tuple[object, ...] = ()  # otherwise, the name and the parameters of its law


@dataclass
class Model:
    values: dict[str, Term] = field(default_factory=dict)  # numbers and functions
    sources: dict[str, Source] = field(default_factory=dict)
    words: dict[str, Prose] = field(default_factory=dict)  # each value, as a reader is shown it

    def __or__(self, other: "Model") -> "Model":
        return Model(self.values | other.values, self.sources | other.sources, self.words | other.words)
