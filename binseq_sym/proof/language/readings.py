"""Refusals of statements that a mathematician would not read as the checker does.

To the checker each variable is one fixed number, and a bound variable has nothing to do with a free one of its name.
A reader lets `p = 1/n` follow `n` into a limit, takes `f(k) < 0` for every `k`, and takes `e^x` for the exponential.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from string import digits

from binseq_sym.proof.language.abstract import Abstract
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.scope import Scope, head_parts
from binseq_sym.proof.language.terms import BINDERS, Term, make, rebuild, subterms, var

_INDICES = set("ijklmn")


def refuse_indexed_constants(terms: Sequence[Term]) -> None:
    """Refuse `a_i` under a binder of `i`, where it would be one constant. `terms` are expanded."""
    binders = []
    for binder in _binders(terms):
        functions = {part.value.name for part in subterms(binder.args[0]) if isinstance(part.value, Abstract)}
        binders.append((_typed(binder.value), binder.args[0].free | functions, _noun(binder)))
    refuse_subscripts(binders)


def refuse_subscripts(binders: Sequence[tuple[str, frozenset[str], str]]) -> None:
    """Each binder is a name, the free names in its reach, and what it is called."""
    letters = _INDICES | set(digits) | {index for index, _, _ in binders}
    for index, reach, noun in binders:
        for name in sorted(name.removesuffix("[]") for name in reach if "#" not in name):
            subscripts = name.rstrip("'").split("_")[1:]
            runs = (s for s in subscripts if len(s) <= 3 and set(s) <= letters and s not in ("min", "lim", "inv"))
            if index in subscripts or any(index in tuple(run) for run in runs):  # as in a_ij and a_2n
                raise ValueError(
                    f"{name} would not change with {index} in the {noun} over {index}: define it by `let`, "
                    f"use a function of {index}, or rename it if it is a constant"
                )


def refuse_captures(scope: Scope, typed: Sequence[Term], free_in: Callable[[str], Iterable[str]] | None = None) -> None:
    """Refuse a parameter or a dummy that has the name of a free variable of a defined function that it encloses."""

    @cache
    def hidden(term: Term) -> dict[str, str]:
        """The variables that come into `term` through defined functions, each with such a function."""
        found: dict[str, str] = {}
        for part in subterms(term):
            if part.op in ("var", "apply") and (name := part.value.rstrip("'")) in scope.definitions:
                head, body = scope.definitions[name]
                names = (free_in(name) if free_in else scope.expand(head).free - head.free) if head.args else ()
                found |= dict.fromkeys(names, name) if head.args else hidden(body)
        return found

    definitions = scope.mentioned(typed)
    bodies = [*map(scope.without_order, typed), *(body for _, body in definitions)]
    _refuse_redefined(scope, bodies)
    binding = [(b.value, b.args[0], f"the variable of the {_noun(b)}") for b in _binders(bodies)]
    binding += [
        (p.value, body, f"a parameter of {head_parts(head)[0]}")
        for head, body in definitions
        for p in head_parts(head)[1]
    ]
    dummies = [(p.args[2:], p.args[0]) for p in subterms(*bodies) if p.op == "quantifier"]
    binding += [(x.value, body, "a quantified variable") for xs, body in dummies for x in xs]
    for name, body, role in binding:
        if function := hidden(body).get(name):
            raise ValueError(
                f"{name} is {role}, and also a free variable of {function}: "
                f"make it a parameter of {function} if they are the same, or else rename one"
            )


def _refuse_redefined(scope: Scope, terms: Sequence[Term]) -> None:
    """A sympy formula keeps its abstract functions, so a definition of the same name would be a second function."""
    for function in (part.value for part in subterms(*terms) if isinstance(part.value, Abstract)):
        head, body = scope.definitions.get(function.name, (None, None))
        if head and body and head.args and (body.value is not function or body.args != head.args):
            raise ValueError(
                f"{function.name} has a definition, and is also an abstract function in a sympy formula: "
                "give that formula as text, by str(), if they are the same, or else rename one"
            )


def refuse_ties(scope: Scope, typed: Sequence[Term], stated: Sequence[Term], is_forced: Callable[[Term], bool]) -> None:
    """Refuse hypotheses that tie a bound or differentiated variable to one that would be held fixed.

    Any hypothesis ties a bound variable. An inequality only says where a derivative is taken, unless it leaves no
    room: `is_forced` tells whether the hypotheses imply an equation.
    """
    hypotheses = {hypothesis: scope.expand(hypothesis) for hypothesis in stated}
    joining = {hypothesis: full.free for hypothesis, full in hypotheses.items() if len(full.free) > 1}

    @cache
    def is_rigid(hypothesis: Term) -> bool:
        full = hypotheses[hypothesis]
        return full.op in ("=", "integer") or (full.op in ("<=", ">=") and is_forced(make("=", *full.args)))

    def refuse(name: str, fixed: Iterable[str], noun: str, ties: Callable[[Term], bool]) -> None:
        reached, pending = {name}, [name]
        while pending and (fixed := set(fixed) - {name}):
            current = pending.pop()
            for hypothesis, names in joining.items():
                if current in names and not names <= reached and ties(hypothesis):
                    if held := sorted(names & fixed):
                        raise ValueError(
                            f"the hypothesis {text(hypothesis)} ties {held[0]} to {name}, but {noun} would hold "
                            f"{held[0]} fixed: define {held[0]} by `let` if it depends on {name}, "
                            f"or else give the variable of {noun} a name of its own"
                        )
                    pending += sorted(names - reached)
                    reached |= names

    for binder in _binders([*map(scope.expand, typed), *hypotheses.values()]) if joining else ():
        refuse(_typed(binder.value), map(_typed, binder.args[0].free), f"the {_noun(binder)}", lambda _: True)
    definitions = scope.mentioned([*typed, *stated])
    for source in (*typed, *stated, *(body for _, body in definitions)):
        for part in (part for part in subterms(source) if part.op == "diff"):
            fixed = scope.expand(part.args[0]).free
            if source in hypotheses and fixed and part.value not in fixed:
                raise ValueError(
                    f"in the hypothesis {text(source)}, {text(part.args[0])} does not depend on {part.value}: "
                    f"define it by `let`, or declare function(f) and write f({part.value})"
                )
            # A hypothesis that a derivative vanishes says where, and does not tie that derivative's own variables.
            refuse(part.value, fixed, "the derivative", lambda h, own=part: own not in subterms(h) and is_rigid(h))  # type: ignore[misc]
    # A parameter is tied only by an equation that reads as a definition, as y = x^2 does beside F(x) = x*y.
    for head, _ in definitions if joining else ():
        fixed = scope.expand(head).free - head.free
        defining = {h for h in joining if h.op == "=" and h.args[0].op == "var" and h.args[0].value in fixed}
        for parameter in head.args:
            refuse(parameter.value, fixed, f"the function {head.value}", defining.__contains__)


def refuse_tied_binders(binders: Iterable[tuple[str, frozenset[str]]], hypotheses: Sequence[Term]) -> None:
    """As `refuse_ties`, for the kernel's formulas. Each binder is a name, with the free variables in its reach."""
    relations = [h.args[0] if h.op == "surely" else h for h in hypotheses if h.op != "forall"]
    functions = {part.args[0].value for part in subterms(*relations) if part.op == "app"}
    for name, reach in binders:
        reached = {name}
        for hypothesis in [h for h in relations if h.op in ("=", "<", "<=", ">", ">=", "fact")] * 2:
            names = {n for n in hypothesis.free if "#" not in n and (hypothesis.op == "fact" or n not in functions)}
            if not reached.isdisjoint(names):
                if held := sorted((names & reach) - {name}):
                    raise ValueError(
                        f"the hypothesis {text(hypothesis)} ties {held[0]} to {name}, which is also a bound variable: "
                        f"define {held[0]} by `let` if it depends on {name}, or else rename the bound variable"
                    )
                reached |= names if hypothesis.op == "=" else set()


def refuse_single_points(hypotheses: Sequence[Term], goal: Term) -> None:
    """As `refuse_false_universals`, for the kernel's formulas."""
    settled = {side.value for h in hypotheses if h.op == "=" for side in h.args if side.op == "var"}
    for hypothesis in hypotheses:
        for part in (part for part in subterms(hypothesis) if part.op == "app"):
            bare = [arg.value for arg in part.args[1:] if arg.op == "var" and "#" not in arg.value]
            for name in (name for name in bare if name not in goal.free | settled):
                raise ValueError(
                    f"the hypothesis {text(hypothesis)} would hold at one {name}, not at all: "
                    f"write `forall {name}: {text(hypothesis)}`, or state it at the points that you mean"
                )


def refuse_bare_e(
    goals: Sequence[Term], hypotheses: Sequence[Term], known: Iterable[str], anywhere: bool = False
) -> None:
    """Refuse `e^x` and `log(e)` where nothing is said of `e`. The terms are expanded; `known` names are variables.

    What is proved of every `e` is true of Euler's. Where there is no proof, `anywhere` refuses any use of it.
    """
    e = var("e")

    def is_use(part: Term) -> bool:
        return (part.op == "pow" or (part.op == "call" and part.value.name == "log")) and part.args[0] is e

    uses = [part for part in subterms(*goals, *hypotheses) if is_use(part)]
    if not (uses or (anywhere and "e" in _free(goals))) or "e" in known:
        return
    # In `x > e` it is x that is spoken of.
    spoken = [h for h in hypotheses if not (h.op[0] in "<>" and h.args[1] is e and h.args[0].op == "var")]
    said = any("e" in rebuild(h, lambda p: var("#") if is_use(p) else p).free for h in spoken)
    fifth = set("abcd") <= _free(goals) and all(use.op == "pow" and use.args[1].op == "num" for use in uses)
    if not said and not fifth:
        raise ValueError(
            "e would be a variable like any other: write exp(x) for e^x and exp(1) for e, "
            "or give a hypothesis on e, such as e > 0"
        )


def refuse_false_universals(scope: Scope, typed: Sequence[Term], stated: Sequence[Term]) -> None:
    """Refuse a hypothesis that reads as "for all", but would be taken at one point.

    A proof from one point is a proof from all, so this is needed only where there is no proof.
    """
    goals = [scope.expand(goal) for goal in typed]
    hypotheses = {hypothesis: scope.expand(hypothesis) for hypothesis in stated}
    free, bound = _free(goals), {_typed(binder.value) for binder in _binders(goals)}
    settled = {
        side.value
        for hypothesis in stated
        if hypothesis.op == "="
        for side, other in (hypothesis.args, hypothesis.args[::-1])
        if side.op == "var" and side.value not in other.free
    }
    for hypothesis, full in hypotheses.items():
        for part in subterms(hypothesis, full):
            own = part.op == "apply" or isinstance(part.value, Abstract)
            names = part.free & full.free if own or part.op == "call" else frozenset()
            loose = (names & bound if own else (names & bound) - free) | (names - free - settled if own else set())
            for name in (*sorted(loose), *_loose_indices(part, free)):
                raise ValueError(
                    f"the hypothesis {text(hypothesis)} would hold at one {name}, not at all: "
                    f"write `forall {name}: {text(hypothesis)}`, or state it at the points that you mean"
                )


def _loose_indices(part: Term, free: frozenset[str]) -> Iterator[str]:
    """The `i` of `a_i`, beside a statement that has `a_1` and no `a_i`."""
    if part.op == "var" and part.value not in free:
        stem, _, index = part.value.rpartition("_")
        if stem and index in _INDICES and any(name.rpartition("_")[0] == stem for name in free):
            yield index


def _binders(terms: Sequence[Term]) -> list[Term]:
    return [part for part in subterms(*terms) if part.op in BINDERS]


def _free(terms: Sequence[Term]) -> frozenset[str]:
    return frozenset().union(*(term.free for term in terms))


def _typed(name: str) -> str:
    """A variable's name before bound ones were named apart."""
    return name.rstrip("#")


def _noun(binder: Term) -> str:
    return binder.op.split()[0]
