"""The three ways in which a formula is taken on trust. Each leaves its mark on every theorem that rests on it."""

from collections.abc import Sequence

from binseq_sym.proof.kernel.theorem import Theorem, derive
from binseq_sym.proof.language.formulas import conjunction
from binseq_sym.proof.language.terms import Term
from binseq_sym.proof.library import entries


def textbook(name: str) -> list[Theorem]:
    """A theorem of the library, in each of its versions."""
    return [
        derive(conjunction(*conclusions), hypotheses=premises, sources=[("library", name)])
        for premises, conclusions in entries()[name].versions
    ]


def recall(id: str, hypotheses: Sequence[Term], conclusion: Term) -> Theorem:
    """Another claim's statement. The ledger fails what rests on it, unless that claim holds and states just this."""
    return derive(conclusion, hypotheses=hypotheses, sources=[("claim", id)])


def admit(label: str, hypotheses: Sequence[Term], conclusion: Term) -> Theorem:
    """A gap: a formula that is argued or cited, and not proved."""
    return derive(conclusion, hypotheses=hypotheses, sources=[("gap", label)])
