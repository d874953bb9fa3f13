"""From a chain of relations to the one between its ends."""

from collections.abc import Sequence
from itertools import pairwise

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import fresh
from binseq_sym.proof.language.terms import Term, make


def by_order(goal: Term, links: Sequence[Theorem]) -> Theorem | None:
    """The goal from relations between the same sides. Each side is one variable, so z3 sees nothing but the order."""
    formulas = [goal, *(link.conclusion for link in links)]
    names = {side: fresh("t") for formula in formulas for side in formula.args}
    abstract = [formula.with_args([names[side] for side in formula.args]) for formula in formulas]
    if not (found := Prover(abstract[1:]).theorem(abstract[0])):
        return None
    existence = [logic.defined_part(link, side) for link in links for side in link.conclusion.args]
    return logic.discharge(logic.instantiate(found, {x.value: side for side, x in names.items()}), *links, *existence)


def end_to_end(links: Sequence[Theorem]) -> list[Theorem]:
    """For each run of links such as a = b <= c that goes one way: a <= c."""
    runs = [list(links[:1])]
    for before, link in pairwise(links):
        if before.conclusion.args[1] is link.conclusion.args[0]:
            runs[-1].append(link)
        else:
            runs.append([link])
    found = []
    for run in (run for run in runs if run[1:]):
        ops = {link.conclusion.op for link in run}
        op = next((op for op in ("<", ">", "<=", ">=") if op in ops), "=")
        ends = run[0].conclusion.args[0], run[-1].conclusion.args[1]
        if any(link.conclusion.height for link in run):
            found.append(by_order(make(op, *ends), run))
    return [theorem for theorem in found if theorem]
