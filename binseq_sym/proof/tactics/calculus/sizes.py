"""A guess at the size of a term far out."""

from binseq_sym.proof.kernel.analysis.expansions import Expander
from binseq_sym.proof.kernel.analysis.limits import ORDERS
from binseq_sym.proof.kernel.analysis.monomials import Base, Monomial, Scale, as_monomial
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import Term, add, mul


def leading_size(term: Term, x: Term) -> Term | None:
    """The logarithm of the largest monomial in its expansion, unless that oscillates. Raises `OutOfReach`."""

    def logarithm(monomial: Monomial) -> Term:
        return add(*(mul(coefficient, written(base)) for base, coefficient in monomial))

    def written(base: Base) -> Term:
        if isinstance(base, int):
            return template("log(u)", written(base - 1)) if base else x
        return template("exp(u)", logarithm(as_monomial(base)))

    scale = Scale([])
    largest = scale.largest(Expander(x, scale, ORDERS[1]).expand(term).monomials)
    size = logarithm(largest[0]) if len(largest) == 1 else None
    return size if size and size.free.isdisjoint(scale.waves) else None
