"""One concrete model: a value for each variable, and the sources of chance that its random variables are made of."""

from dataclasses import dataclass, field
from fractions import Fraction

from binseq_sym.proof.language.prose import Prose
from binseq_sym.proof.language.terms import Term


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
