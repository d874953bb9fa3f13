"""What is known of one part of a condition: at a kink, or in a tail."""

from dataclasses import dataclass

from sympy import Expr

from binseq_sym.proof.claims.record import Grade

_WORST_FIRST = (Grade.REFUTED, Grade.UNDECIDED, Grade.SUPPORTED, Grade.PROVED)


@dataclass(frozen=True)
class Finding:
    """`words` is a clause, with formulas between backquotes. `place` is in the variable of the density's `shape`."""

    grade: Grade
    words: str
    place: Expr | None = None


def decisive(findings: list[Finding]) -> list[Finding]:
    """Those with the worst grade, which is the whole condition's."""
    worst = min((finding.grade for finding in findings), key=_WORST_FIRST.index)
    return [finding for finding in findings if finding.grade == worst]
