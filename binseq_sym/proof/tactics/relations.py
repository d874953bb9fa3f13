"""One relation from its hypotheses: algebra first, and then calculus."""

from collections.abc import Sequence

from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.terms import Term


def prove_relation(goal: Term, hypotheses: Sequence[Term]) -> Theorem | None:
    """A theorem that concludes `goal` from some of the hypotheses, if one is found. It needs a budget."""
    return Prover(hypotheses).theorem(goal)
