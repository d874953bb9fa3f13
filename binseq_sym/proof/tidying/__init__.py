"""A formula that sympy derived, as its author would write it. The kernel proves that it is the same, or it is not used.

`rewriting` proposes the shorter form, from the arithmetic of `products`.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache

from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.language.abstract import Abstract
from binseq_sym.proof.language.budget import metered, share
from binseq_sym.proof.language.scope import Scope
from binseq_sym.proof.language.terms import BINDERS, RELATIONS, OutOfReach, Term, Undefined, make, rebuild, subterms
from binseq_sym.proof.tidying.products import is_algebraic
from binseq_sym.proof.tidying.rewriting import Definition, rewritten, size

_SHARE = 0.1  # of a step's budget, for each of the two forms that are tried


def tidied(term: Term, names: Iterable[Definition] = (), hypotheses: Iterable[Term] = ()) -> Term:
    """A plainer form of a term, with the same domain and the same values under the hypotheses; or else the term.

    Parameters
    ----------
    term : Term
        The formula.
    names : iterable of (Term, Term)
        Definitions that may be folded back in, each a head and a body that uses no other name.
    hypotheses : iterable of Term
        What is known. Only algebraic relations between the term's own variables are used.

    Examples
    --------
    >>> from binseq_sym.proof.language.parser import parse_statement, parse_term
    >>> from binseq_sym.proof.language.printer import text
    >>> name = parse_term("c"), parse_term("sqrt(a)/sqrt(1 - a)")
    >>> term = parse_term("x*a^(3/2)/(1 - a)^(3/2) - y*a^(3/2)/(1 - a)^(3/2)")
    >>> text(tidied(term, [name], parse_statement("0 < a < 1")))
    'c^3*(x - y)'
    """
    known = tuple(h for h in hypotheses if h.op in RELATIONS and h.free <= term.free and all(map(is_algebraic, h.args)))
    bound = bound_names([term])
    usable = tuple(
        (head, body)
        for head, body in names
        if head.op != "item" and _is_closed(body) and (head.value not in bound | term.free)
        if (outer := body.free - {slot.value for slot in head.args}) <= term.free and outer.isdisjoint(bound)
    )
    return _tidied(term, usable, known)


@lru_cache(maxsize=1024)
def _tidied(term: Term, names: tuple[Definition, ...], hypotheses: tuple[Term, ...]) -> Term:
    scope = Scope()
    scope.definitions = {head.value: (head, body) for head, body in names}
    tried = {term}
    for bold, folded in ((True, names), (False, ())):
        with metered(), share(_SHARE), suppress(OutOfReach, Undefined, ValueError, ZeroDivisionError):
            if (form := rewritten(term, folded, bold)) in tried or size(form) > size(term):
                continue
            tried.add(form)
            if same(scope.expand(term), scope.expand(form), hypotheses):
                return form
    return term


def same(left: Term, right: Term, hypotheses: Sequence[Term]) -> bool:
    """Whether the kernel proves that, wherever either term is defined, so is the other, and they are equal.

    Of a function that has no formula, nothing is assumed but its domain.
    """
    left, right = (rebuild(side, _without_properties) for side in (left, right))
    # A hypothesis holds only where it is defined, so x = x says just that.
    return all(Prover([*hypotheses, make("=", side, side)]).proves(make("=", left, right)) for side in (left, right))


def definitions(scope: Scope, terms: Sequence[Term], hypotheses: Sequence[Term]) -> list[Definition]:
    """The definitions that the terms rest on. Those from sympy are tidied, in the names defined before them."""
    mentioned = scope.mentioned(terms)
    # A hypothesis says nothing of a variable where a step binds it, and a definition may be used there.
    varying = bound_names([*terms, *(body for _, body in mentioned)]) | scope.definitions.keys()
    varying |= {name for head, _ in mentioned if head.args for name in head.free}
    known = [hypothesis for hypothesis in hypotheses if hypothesis.free.isdisjoint(varying)]
    shown = Scope()
    shown.definitions = dict(scope.definitions)
    order, done = list(scope.definitions), set[str]()
    while pending := [head.value for head, _ in shown.mentioned(terms) if head.value in scope.derived - done]:
        for name in pending:
            head, body = scope.definitions[name]
            earlier = [scope.definitions[other] for other in order[: order.index(name)]]
            # A name's own variables must not be taken for this one's parameters.
            apart = [(h, b) for h, b in earlier if (b.free - h.free).isdisjoint({*head.free, name})]
            shown.definitions[name] = head, tidied(body, apart, known)
        done.update(pending)
    return shown.mentioned(terms)


def bound_names(terms: Iterable[Term]) -> set[str]:
    """The variables that any part of these typed terms binds, or lets vary."""
    names: set[str] = set()
    for part in subterms(*terms):
        if part.op in (*BINDERS, "diff"):
            names.add(part.value)
        elif part.op in ("quantifier", "tends"):
            names.update(*(variable.free for variable in part.args[2:]))
        elif part.op == "apply" and part.value in ("sup", "inf", "O", "o", "O_p", "o_p"):
            names.update(*(variable.free for variable in part.args[1:2]))
    return names


def _is_closed(body: Term) -> bool:
    """Whether a definition is a formula that uses no other function's name."""
    plain = ("num", "var", "const", "add", "mul", "neg", "inv", "pow", "call", "if", *RELATIONS)
    return all(part.op in plain for part in subterms(body))


def _without_properties(part: Term) -> Term:
    return (
        make("call", *part.args, value=_bare(part.value.name, part.value.domain))
        if isinstance(part.value, Abstract)
        else part
    )


@cache
def _bare(name: str, domain: tuple[str, ...]) -> Abstract:
    return Abstract(name, domain=domain)
