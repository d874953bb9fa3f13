"""The mean value theorem: a function changes over an interval as its derivative's sign says.

Why it is sound. `differentiate` gives a term that is defined only where the function is differentiable. So a theorem
on its sign, for each t strictly between the ends, makes f continuous and monotone there (strictly, if the sign is
strict; for != by Darboux's theorem), and its limits at the two ends compare in the same way. A term built by arithmetic
from the table's functions is continuous on its domain, so at an end where it is defined, that limit is its value. The
exceptions are refused, or owed: a term with cases, an abstract function with no derivative, and 0^0.
"""

from binseq_sym.proof.kernel.theorem import Theorem, derive, require
from binseq_sym.proof.language.abstract import Abstract
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.formulas import between, bind, conjuncts, defined, put
from binseq_sym.proof.language.terms import INFINITIES, INFINITY, MINUS_INFINITY, RELATIONS, ZERO, Term, make, subterms


def is_continuous(f: Term, name: str) -> bool:
    """Whether f is, in that variable, of the kind that `mean_value` takes."""
    moving = [part for part in subterms(f) if name in part.free]
    abstract = (part.value for part in moving if isinstance(part.value, Abstract))
    plain = all(part.op in ("var", "add", "mul", "neg", "inv", "pow", "call", "guard") for part in moving)
    return plain and all(getattr(function.inverts or function, "density", None) for function in abstract)


def end_value(f: Term, t: Term, end: Term, limit: str | None) -> Term:
    """f at an end, or else its limit there: "limit left" or "limit right"."""
    return bind("limit" if end in INFINITIES else limit, t, f, end) if limit else put(f, {t.value: end})


def mean_value(
    f: Term, t: Term, low: Term, high: Term, slope: Theorem, limits: tuple[bool, bool] = (False, False)
) -> Theorem:
    """f(high) compares with f(low) as `slope` says that f'(t) does with 0, for low < t < high.

    It owes low < high, and that both values are defined. `limits` says at which ends f's limit stands for its value.
    """
    require(t.op == "var" and is_continuous(f, t.value), "the function may jump")
    require(low is not INFINITY and high is not MINUS_INFINITY, "the ends are not in order")
    relation = slope.conclusion
    require(relation.op in RELATIONS and relation.args == (differentiate(f, t.value), ZERO), "that is not its slope")
    inside = conjuncts(between(low, t, high, whole=False))
    kept = [hypothesis for hypothesis in slope.hypotheses if hypothesis not in inside]
    require(not any(t.value in term.free for term in (low, high, *kept)), "a hypothesis mentions the variable")
    bases = [part.args[0] for part in subterms(f) if part.op == "pow" and t.value in part.args[1].free]
    values, owed = [], [] if INFINITIES.keys() & {low, high} else [make("<", low, high)]
    for end, by_limit, side in zip((low, high), limits, ("limit right", "limit left"), strict=True):
        require(by_limit or end not in INFINITIES, "a function has no value at infinity")
        values.append(end_value(f, t, end, side if by_limit else None))
        owed += [defined(values[-1]), *([] if end in INFINITIES else [defined(end)])]
        owed += [] if by_limit else [make(">", put(base, {t.value: end}), ZERO) for base in bases]
    return derive(make(relation.op, *values[::-1]), slope, hypotheses=kept, owing=owed, methods=["monotonicity"])
