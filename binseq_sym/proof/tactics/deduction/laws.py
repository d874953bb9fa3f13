"""The law of a linear combination of normal variables, however it is written; and functions of an i.i.d. sequence."""

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import body_at, fresh, fresh_outcome, function
from binseq_sym.proof.language.terms import ONE, Term
from binseq_sym.proof.tactics.deduction import rules
from binseq_sym.proof.tactics.deduction.context import BRIEF, Context
from binseq_sym.proof.tactics.deduction.shapes import alike, combined, split


def normal_law(context: Context, variable: Term) -> Theorem | None:
    """That the random variable is normal, with some mean and variance."""
    outcome = context.outcome
    assert outcome is not None
    parts = split(body_at(variable, outcome), lambda term: outcome.value in term.free)
    random = [(c, leaf) for c, leaf in parts if leaf is not ONE]
    leaves = [leaf for _, leaf in random]
    rules.instantiate(context, rules.library_rules("normal.sample"), leaves, BRIEF)
    rules.instantiate(context, context.rules, leaves, BRIEF, own=True)
    laws = [_known_law(context, function([outcome], leaf)) for leaf in leaves]
    if not laws or None in laws:
        return None
    # Each term is added to those before it, of which it must be independent.
    total, scale = laws[0], random[0][0]
    for (c, _), law in zip(random[1:], laws[1:], strict=True):
        if total is None or law is None:
            return None
        total = rules.cite(context, "normal.sum", BRIEF, a=scale, b=c, **_named("Xmv", total), **_named("Ylu", law))
        scale = ONE
        if total:
            context.add(total)
    shift = combined([part for part in parts if part[1] is ONE])
    if not (total and (total := rules.cite(context, "normal.affine", BRIEF, a=scale, b=shift, **_named("Xmv", total)))):
        return None
    context.add(total)
    return rules.cite(context, "normal.equal", BRIEF, Y=variable, **_named("Xmv", total))


def iid_function(context: Context, family: Term) -> Theorem | None:
    """That a family is i.i.d., since each term is the same function of the term of one that is known to be."""
    i, outcome, t = fresh("i"), fresh_outcome(), fresh("t")
    for fact in list(context.facts.values()):
        if (fact.conclusion.op, fact.conclusion.value) == ("fact", "iid"):
            (source,) = fact.conclusion.args
            known, wanted = (body_at(body_at(terms, i), outcome) for terms in (source, family))
            outer = logic.replaced(wanted, {known: t})
            if outer.free.isdisjoint({i.value, outcome.value}) and (
                found := rules.cite(context, "iid.function", X_=source, Y_=family, g=function([t], outer))
            ):
                return found
    return None


def _known_law(context: Context, variable: Term) -> Theorem | None:
    laws = (
        fact for fact in context.facts.values() if (fact.conclusion.op, fact.conclusion.value) == ("fact", "Normal")
    )
    return next((law for law in laws if alike(law.conclusion.args[0], variable)), None)


def _named(letters: str, law: Theorem) -> dict[str, Term]:
    """The variable, its mean and its variance, under the names that an entry of the library has for them."""
    return dict(zip(letters, law.conclusion.args, strict=True))
