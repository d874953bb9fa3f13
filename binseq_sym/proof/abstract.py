"""Functions known only by their properties, such as the distribution function of an unnamed noise."""

from dataclasses import dataclass
from functools import cached_property

from binseq_sym.proof.functions import Function
from binseq_sym.proof.terms import Term, inv, make

EXAMPLES = 2


@dataclass(frozen=True, eq=False)
class Abstract(Function):
    """Any function with the stated properties, and with as many continuous derivatives as a statement takes.

    Proofs use the properties alone. Each is then cross-examined at the two `examples`, formulas in u that have those
    properties. Related functions list their examples in step: the second G goes with the second G^-1.
    """

    examples: tuple[str, ...] = ()
    meaning: str = ""  # the properties in words, for a claim's hypotheses
    density: "Abstract | None" = None  # its derivative, where that has a name and properties of its own
    order: int = 0  # this is that derivative of the examples

    @cached_property
    def prime(self) -> "Abstract":
        return self.density or Abstract(
            f"{self.name}'", domain=self.domain, examples=self.examples, meaning=self.meaning, order=self.order + 1
        )

    def slope(self, argument: Term) -> Term:
        if isinstance(self.inverts, Abstract):
            return inv(self.inverts.slope(make("call", argument, value=self)))
        return make("call", argument, value=self.prime)
