"""A link as it was read, with the hypotheses that bear on it."""

import re
from contextlib import suppress
from dataclasses import dataclass

from binseq_sym.audit import rescue
from binseq_sym.audit.chains import Link
from binseq_sym.audit.displays import Premises
from binseq_sym.audit.surroundings import Surroundings
from binseq_sym.proof.checker import Result, chains, decide
from binseq_sym.proof.claims.record import Grade
from binseq_sym.proof.language.budget import BudgetExceeded, scaled
from binseq_sym.proof.language.functions import BUILTINS
from binseq_sym.proof.language.latex import Context, survey
from binseq_sym.proof.language.latex.names import Names
from binseq_sym.proof.language.latex.tokens import NotScalar
from binseq_sym.proof.language.notation import FUNCTIONS, declared_random
from binseq_sym.proof.language.parser import links, parse_statement, template
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.scope import ORDERS, Scope
from binseq_sym.proof.language.terms import BINDERS, INFINITIES, Term, make, subterms, var


@dataclass(frozen=True)
class Task:
    """A link, and what surrounds it."""

    link: Link
    premises: Premises
    around: Surroundings

    def scope(self, *sources: str) -> Scope:
        own = Names(manuscript=True)
        for source in (*sources, *self.premises.given, *(body for _, body in self.premises.let)):
            survey(source, own)
        names = Names(set(self.around.numbers - own.applied), set(self.around.functions - own.numbers), manuscript=True)
        scope = Scope(dict(self.premises.let), None, [*self.premises.given, *self.link.conditions], Context(names))
        for source in sources:
            scope.context.expect(source)
        return scope


class Trial:
    """`given` are the hypotheses that were stated. The notation implies `tacit`, and `assumed` are guesses."""

    def __init__(self, task: Task) -> None:
        link, self.task = task.link, task
        limit = rf" \quad {link.limit}" if re.search(r"\\to|arrow|[Oo]\b|[Oo]_", link.source) and link.limit else ""
        relation = "=" if link.relation == r"\equiv" else link.relation
        source = f"${link.left} {relation} {link.right}{limit}$"
        self.scope = task.scope(source)
        self.goal = self.scope.statement(source)
        self.doubt = "the words beside it may qualify it" * (link.remarked or bool(link.limit and not limit))
        stated = [part for chain in chains(self.scope, task.premises.given) for part in chain]
        self.beside: list[Term] = []
        for condition in link.conditions:
            try:
                self.beside += self.scope.statement(condition, hypothesis=True)
            except ValueError:
                self.doubt = "the condition beside it was not read"
        self.symbols = self.symbols_of(*self.goal)
        self.given = self._connected([*stated, *self.beside])
        self.known = frozenset().union(*(self.symbols_of(part) for part in self.given))
        self.known |= self.symbols & self.scope.context.names.declared_real
        self.tacit, self.assumed = self._counts(), self._random()
        self.presumed = sorted(self.scope.context.names.presumed) + self._constants()
        if matrices := (self.symbols & task.around.matrices) - self.known:
            raise NotScalar(f"{min(matrices)} is a vector or a matrix elsewhere in the section")

    def _constants(self) -> list[str]:
        """The guesses behind phi and pi, which a statistician also uses for other things."""
        parts = list(subterms(*self.goal))
        names = {part.value.name for part in parts if part.op == "call"}
        density = "phi" in names and "Phi" not in names
        return ["phi is the normal density"] * density + ["pi is the constant"] * (template("1 - pi") in parts)

    def suggested(self) -> list[Term]:
        """The section's definitions of the variables that have no hypothesis, or else the usual q = 1 - p."""
        found = [part for source in self.task.around.definitions for part in parse_statement(source)]
        found = [part for part in found if part.args[0].value in self.symbols - self.known and part not in self.goal]
        return found or parse_statement("q = 1 - p") * (self.symbols - self.known >= {"p", "q"})

    def parts(self, *terms: Term) -> list[Term]:
        return list(subterms(*terms, *(body for _, body in self.scope.mentioned(terms))))

    def symbols_of(self, *terms: Term) -> frozenset[str]:
        """The variables, families and functions that have no definition."""
        definitions, parts = self.scope.mentioned(terms), self.parts(*terms)
        names = {name for term in terms for name in term.free}
        names = names.union(*(body.free - head.free for head, body in definitions))
        names -= {x.value for part in parts if part.op in ("quantifier", "tends") for x in part.args[2:]}
        names -= {
            p.args[1].value for p in parts if p.op == "apply" and p.value in ("sup", "inf", "O_p", "o_p") and p.args[1:]
        }
        families = {
            part.args[0].value for part in parts if part.op == "item"
        } | self.scope.context.names.families.keys()
        names = {name + "[]" * (name in families) for name in names}
        applied = {part.value.rstrip("'") for part in parts if part.op == "apply"} - {*BUILTINS, *FUNCTIONS, *ORDERS}
        return frozenset((names | applied) - self.scope.definitions.keys())

    def _connected(self, stated: list[Term]) -> list[Term]:
        """The hypotheses that share a symbol with the link, or with another such."""
        symbols, reached = {part: self.symbols_of(part) for part in stated}, self.symbols
        while more := [names for names in symbols.values() if names & reached and not names <= reached]:
            reached = reached.union(*more)
        return [part for part, names in symbols.items() if names & reached or not names]

    def _counts(self) -> list[Term]:
        """What the notation takes for granted: f is a function, and an index or the end of a sum is an integer."""
        parts = self.parts(*self.goal, *self.given)
        declared = {p.args[0].value for p in parts if p.op == "property" or p.value in ("continuous", "differentiable")}
        applied = {part.value.rstrip("'") for part in parts if part.op == "apply"} - declared
        everything = self.symbols | self.known
        found = [make("property", var(name), value="function") for name in sorted(applied & everything)]
        ends = [part.args[1:] for part in parts if part.op in ("sum", "prod", "item")]
        counted = {name for pair in ends for end in pair if _is_linear(end) for name in end.free} & everything
        whole = {part.args[0].value for part in self.given if part.op in ("integer", "member")}
        return found + [make("integer", var(name)) for name in sorted(counted - whole)]

    def _random(self) -> list[Term]:
        """What a link with E or P needs, unless the hypotheses speak of its random variables: that its means exist."""
        moments = [part for part in subterms(*self.goal) if part.op == "moment"]
        declared = {name for part in subterms(*self.given) for name in declared_random(part)}
        inside = self.symbols_of(*moments) - {part.value for part in subterms(*moments) if part.op == "apply"}
        names = sorted(name for name in inside - declared if name[0].isupper() or re.search("hat|epsilon|xi", name))
        names = names or (sorted(inside - self.known) if moments and not declared else [])
        found = []
        for name in names:
            i = var("i")
            each = make("predicate", make("item", var(name[:-2]), i), value="random")
            family = make("quantifier", each, make("integer", i), i, value="forall")
            found.append(family if name.endswith("[]") else make("predicate", var(name), value="random"))
        bound = {part.value for part in subterms(*self.goal) if part.op in BINDERS}
        means = [m for m in moments if m.value != "P" and m.free.isdisjoint(bound) and found]
        return found + [make("predicate", mean, value="defined") for mean in means]

    def attempt(self, more: list[Term], goal: list[Term] | None = None) -> Result:
        given = [links(part) for part in dict.fromkeys([*self.given, *self.tacit, *self.assumed, *more])]
        return decide(self.scope, goal or self.goal, given)

    def tentative(self, more: list[Term], goal: list[Term] | None = None) -> Result | None:
        """As `attempt`, where `more` may contradict the hypotheses."""
        with suppress(ValueError):
            return self.attempt(more, goal)
        return None

    def ends(self) -> list[Term]:
        """That no sum has a last index below its first, where nothing is said of that."""
        sums = [part for part in self.parts(*self.goal) if part.op in ("sum", "prod") and part.args[2:]]
        ends = [make(">=", *part.args[:0:-1]) for part in sums if INFINITIES.keys().isdisjoint(part.args[1:])]
        return [end for end in ends if end.free.isdisjoint(self.known)]

    def domain(self) -> list[Term]:
        """That each side has a value."""
        goal = self.goal
        with suppress(ValueError):
            goal = [self.scope.expand(part) for part in goal] if self.scope.mentioned(goal) else goal
        return rescue.domain(*goal)

    def missing(self, conditions: list[Term]) -> list[Term]:
        """Those on the link's own symbols that follow neither from the hypotheses nor from shorter ones."""
        kept: list[Term] = []
        for condition in sorted(dict.fromkeys(conditions), key=lambda part: (len(text(part)), text(part))):
            if condition.free and self.symbols_of(condition) <= self.symbols and not self.follows(condition, kept):
                kept.append(condition)
        return kept

    def follows(self, condition: Term, more: list[Term]) -> bool:
        given = [links(part) for part in (*self.given, *more) if part.op != "property" and part.free & condition.free]
        if condition.args[0].op == "var" and not given:
            return False
        with suppress(ValueError, BudgetExceeded), scaled(0.01):
            return decide(self.scope, [condition], given).grade == Grade.PROVED
        return False

    def integers(self) -> set[str]:
        return {part.args[0].value for part in (*self.given, *self.tacit) if part.op in ("integer", "member")}

    def reals(self) -> list[str]:
        """The variables that a range might rescue."""
        parts = self.parts(*self.goal)
        random = {name for part in subterms(*self.given, *self.assumed) for name in declared_random(part)}
        return sorted(({part.value for part in parts if part.op == "var"} & self.symbols) - random)


def _is_linear(index: Term) -> bool:
    """Whether an index is an integer just when its variables are, as n + 1 is."""
    return all(
        p.op in ("var", "add", "neg", "mul") or (p.op == "num" and p.value.denominator == 1) for p in subterms(index)
    )
