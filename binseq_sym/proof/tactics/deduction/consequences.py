"""What textbook theorems say about the terms of a hard goal. Each function adds to the facts."""

from collections.abc import Sequence
from itertools import combinations, permutations

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.language.formulas import (
    fresh,
    function,
)
from binseq_sym.proof.language.terms import (
    INFINITIES,
    ONE,
    ZERO,
    Term,
    add,
    make,
    mul,
    neg,
    num,
    subterms,
)
from binseq_sym.proof.tactics.deduction import rules
from binseq_sym.proof.tactics.deduction.context import GLANCE, Context
from binseq_sym.proof.tactics.deduction.events import is_probability
from binseq_sym.proof.tactics.deduction.operators import LINEAR, Operator
from binseq_sym.proof.tactics.deduction.shapes import (
    ORDERS,
    alike,
    ascending,
    is_call,
    key,
    outer_parts,
    unknowns,
)
from binseq_sym.proof.tactics.deduction.termwise import bounds, term_by_term

MAX_COMPARED = 5  # terms of one goal


def add_complements(context: Context, terms: Sequence[Term]) -> None:
    """How the probabilities in play compare: one event inside another, or two that cover or exclude each other."""
    for first, second in combinations(list(filter(is_probability, terms))[:MAX_COMPARED], 2):
        for op in ("<=", ">="):
            context.add(term_by_term(context, make(op, first, second), GLANCE))
            context.add(term_by_term(context, make(op, add(first, second), ONE), GLANCE))


def add_second_moments(context: Context, goal: Term) -> None:
    """That the square of each mean is at most the mean of the square, if the goal has a power or a root."""
    if any(part.op == "pow" or is_call(part, "sqrt") for part in outer_parts(goal)):
        for mean in [part for part in unknowns(goal) if part.op == "expectation"][:MAX_COMPARED]:
            operator = Operator.of(context, mean)
            if mean.args[0].op != "pow" or key(operator(make("pow", operator.body(mean), num(2)))) in context.existing:
                context.add(operator.law("jensen.square", operator.body(mean)))


def add_triangles(context: Context, terms: Sequence[Term]) -> None:
    """The triangle inequality, for each sum, integral or mean of a size."""
    for term in (term for term in terms if term.op in LINEAR and is_call(term.args[0], "abs")):
        operator = Operator.of(context, term)
        context.add(operator.law("triangle", operator.body(term).args[0]))


def add_tail_bounds(context: Context, goal: Term) -> None:
    """Chebyshev's bound on a one-sided tail, or on the complement of one, if some moment is known to exist."""
    means = [part for part in unknowns(goal) if part.op == "expectation"]
    if all(is_probability(term) for term, _ in context.existing.values() if term.op == "expectation"):
        return
    for probability in list(filter(is_probability, means))[:MAX_COMPARED]:
        operator = Operator.of(context, probability)
        event = operator.body(probability).args[0]
        if event.op not in ORDERS:
            continue
        low, _, high = ascending(event)
        variable, level = (low, high) if operator.moves(low) else (high, low)
        tail = add(ONE, neg(probability)) if operator.moves(low) else probability
        variable = variable.args[0] if is_call(variable, "abs") else variable
        if operator.moves(level):
            continue
        if bound := rules.cite(context, "chebyshev", X=function([operator.x], variable), t=level):
            context.add(bound)
            context.add(term_by_term(context, make("<=", tail, bound.conclusion.args[0]), GLANCE))


def add_ranges(context: Context, terms: Sequence[Term]) -> None:
    """What the bounds on one part of its body give for each sum, integral and expectation."""
    for term in [term for term in terms if term.op in LINEAR][:MAX_COMPARED]:
        operator = Operator.of(context, term)
        body = operator.body(term)
        for leaf in (leaf for leaf in unknowns(body) if operator.moves(leaf) and leaf is not body):
            lows, highs = (ends[:2] for ends in bounds(operator.inside, leaf, operator.x))
            others = [logic.replaced(body, {leaf: end}) for end in (*lows, *highs)]
            if lows and highs and alike(body, make("pow", leaf, num(2))):  # the chord lies above the parabola
                others = [add(mul(add(lows[0], highs[0]), leaf), neg(mul(lows[0], highs[0])))]
            for other in filter(operator.moves, others):
                options = (make(op, term, operator(other)) for op in ("<=", ">="))
                context.add(next(filter(None, (term_by_term(context, option, GLANCE) for option in options)), None))


def add_single_terms(context: Context, terms: Sequence[Term]) -> None:
    """Let a sum of non-negative terms bound each of them, wherever one is met."""
    for term in [term for term in terms if term.op == "sum" and term.args[2] not in INFINITIES][:MAX_COMPARED]:
        operator = Operator.of(context, term)
        body = operator.body(term)
        if unknowns(body) and operator.inside.prove(make(">=", body, ZERO), GLANCE):
            rules.offer(context, "sum.term", f=function([operator.x], body), a=term.args[1], b=term.args[2])


def add_conditioning(context: Context, terms: Sequence[Term]) -> None:
    """For each conditional mean that a hypothesis speaks of: the means that it gives."""
    stated = [formula for formula in context.assumed if formula.op in (*ORDERS, "=")]
    for known in (part for part in unknowns(*stated) if (part.op, part.value) == ("form", "conditional")):
        variable, condition = known.args[:2]
        for mean in (term for term in terms if term.op == "expectation"):
            operator, t = Operator.of(context, mean), fresh("t")
            body, own = operator.body(mean), operator.body(variable)
            factors = list(body.args) if body.op == "mul" else [body]
            if own in factors:
                factors.remove(own)
                weight = logic.replaced(mul(*factors), {operator.body(condition): t})
                if not operator.moves(weight):
                    g = function([t], weight)
                    context.add(rules.cite(context, "conditional.weighted", X=variable, Y=condition, g=g))


def add_exchanges(context: Context, terms: Sequence[Term]) -> None:
    """That two terms of an i.i.d. sequence may change places in a mean."""
    for mean in [term for term in terms if term.op == "expectation"][:MAX_COMPARED]:
        operator = Operator.of(context, mean)
        leaves = [leaf for leaf in unknowns(operator.body(mean)) if operator.moves(leaf)]
        if len(leaves) == 2 and all(leaf.op == "app" and len(leaf.args) == 3 for leaf in leaves):
            (head, j, _), (other, k, _) = (leaf.args for leaf in leaves)
            s, t, i = fresh("s"), fresh("t"), fresh("i")
            g = function([s, t], logic.replaced(operator.body(mean), dict(zip(leaves, (s, t), strict=True))))
            family = function([i, operator.x], make("app", head, i, operator.x))
            context.add(rules.cite(context, "iid.exchange", X_=family, g=g, j=j, k=k) if head is other else None)


def add_mean_values(context: Context, terms: Sequence[Term]) -> None:
    """For two values of a function whose derivatives the rules speak of: the mean value theorem, or Taylor's."""
    t = fresh("t")
    formulas = [rule.theorem.conclusion for rule in context.rules if rule.theorem.conclusion.op != "defined"]
    slopes = [part for part in subterms(*formulas) if part.op == "derivative"]
    calls = [term for term in terms if term.op == "app" and len(term.args) == 2][:3]
    for first, second in (pair for pair in permutations(calls, 2) if pair[0].args[0] is pair[1].args[0]):
        f = function([t], first.with_args([first.args[0], t]))
        for order in sorted({slope.args[2].value for slope in slopes if first.args[0].value in slope.free}):
            useful = order in (2, 3) or (order == 1 and calls.index(first) < calls.index(second))
            name = "mean-value" if order == 1 else f"taylor.{order}"
            if useful and (found := rules.cite(context, name, f=f, x=first.args[1], y=second.args[1])):
                context.add(found)
