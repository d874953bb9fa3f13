"""The grade of one link. It is `proved` only from what the manuscript's comments state, and seldom called false.

A display may be a definition, a condition, or a fact about quantities that the prose introduces. A witness refutes none
of those. So a link is false only if each of its symbols has a hypothesis, or is a plain letter on both of its sides.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction

from binseq_sym.audit import rescue
from binseq_sym.audit.chains import Link
from binseq_sym.audit.displays import Premises
from binseq_sym.proof.checker import Result, chains, decide
from binseq_sym.proof.claims.record import Grade
from binseq_sym.proof.language.budget import BudgetExceeded, scaled
from binseq_sym.proof.language.functions import BUILTINS
from binseq_sym.proof.language.latex import Context, survey
from binseq_sym.proof.language.latex.names import Names
from binseq_sym.proof.language.latex.tokens import NotScalar, Unreadable
from binseq_sym.proof.language.notation import FUNCTIONS, declared_random
from binseq_sym.proof.language.parser import links, template
from binseq_sym.proof.language.printer import formula, text
from binseq_sym.proof.language.prose import plain
from binseq_sym.proof.language.scope import ORDERS, Scope, head_parts
from binseq_sym.proof.language.terms import BINDERS, INFINITIES, Term, make, num, subterms, var

_DEFINING = re.compile(r":=|=:|\\(coloneqq?|triangleq|eqqcolon|defeq)|\\(overset|stackrel).*(def|Delta|triangle).*")
_PLAIN = re.compile(r"[a-z]|(?!mu|sigma)[a-z]{2,7}(?<!bar)(?<!hat)(?<!tilde)|[abxyz]\[\]")
_SUPPOSING = re.compile(
    r"\b(if|suppose|assum\w+|solv\w+|solutions?( \w+)?|satisf\w+|such|provided|when(ever)?|conditions?|equations?"
    r"|set(ting)?|requir\w+|want|choose|unless)( that| of| to)?\W*$",
    re.IGNORECASE,
)


class Kind(StrEnum):
    PROVED = "proved"
    FALSE = "false"
    NEEDS = "needs"  # proved, but only with a further hypothesis
    UNDECIDED = "undecided"
    SKIPPED = "skipped"
    DEFINITION = "definition"  # or a formula with no relation: it claims nothing


@dataclass(frozen=True)
class Finding:
    """What became of a link. `statement` is how it was read, in the statement language, or None if it was not."""

    file: str
    line: int
    latex: str
    grade: Kind
    detail: str
    statement: str | None = None
    given: list[str] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)
    witness: dict[str, str] | None = None
    scalar: bool = True  # unless it was seen to be about vectors, matrices or sets


@dataclass(frozen=True)
class Task:
    """A link, and what surrounds it."""

    link: Link
    premises: Premises
    lead: str
    numbers: frozenset[str]  # the symbols that stand alone nearby
    functions: frozenset[str]  # and those that take arguments
    ties: tuple[frozenset[str], ...]  # the symbols of each definition or relation in the section's prose

    def scope(self, *sources: str) -> Scope:
        own = Names(manuscript=True)
        for source in (*sources, *self.premises.given, *(body for _, body in self.premises.let)):
            survey(source, own)
        names = Names(set(self.numbers - own.applied), set(self.functions - own.numbers), manuscript=True)
        scope = Scope(dict(self.premises.let), None, [*self.premises.given, *self.link.conditions], Context(names))
        for source in sources:
            scope.context.expect(source)
        return scope


def grade(task: Task, budget: float) -> Finding:
    """`budget` is a share of that of one `check`."""
    link = task.link
    finding = Finding(link.place.file, link.place.line, link.source, Kind.SKIPPED, link.unread)
    try:
        if words := defines(task):
            return replace(finding, grade=Kind.DEFINITION, detail=words)
        if link.unread:
            return finding
        with scaled(budget):
            trial = _Trial(task)
            finding = replace(finding, statement=formula(trial.goal).text, given=trial.shown(trial.given))
            return trial.graded(finding)
    except Unreadable as error:
        return replace(finding, detail=error.reason, scalar=not isinstance(error, NotScalar))
    except ValueError as error:
        return replace(finding, detail=str(error))
    except (BudgetExceeded, RecursionError):
        return replace(finding, grade=Kind.UNDECIDED, detail="The budget ran out")


def defined_symbol(link: Link) -> Term | None:
    """The left side, if the link has the form `c = ...` or `F(z) = ...`."""
    if link.first and link.relation in ("=", r"\equiv", r"\sim"):
        with suppress(ValueError):
            head = Context(Names(manuscript=True)).term(f"${link.left}$")
            stem = head.args[0] if head.op == "item" else head
            named = stem.op == "var" or (stem.op == "apply" and stem.value not in FUNCTIONS and "'" not in stem.value)
            if named and all(arg.op in ("var", "item") for arg in stem.args):
                return head
    return None


def defines(task: Task) -> str:
    """Why the link is no claim, if it is none."""
    link = task.link
    if not link.relation and not link.unread:
        with suppress(ValueError):
            task.scope(f"${link.left}$").term(f"${link.left}$")
            return "it has no relation"
    if _DEFINING.fullmatch(link.relation):
        return "it defines " + (link.right if link.relation in ("=:", r"\eqqcolon") else link.left)
    if (head := defined_symbol(link)) is None:
        return ""
    name = head_parts(head)[0].removesuffix("[]")
    scope = task.scope(f"${link.right}$")
    spoken = {part.value for chain in chains(scope, task.premises.given) for part in subterms(*chain)}
    with suppress(ValueError):
        spoken |= {part.value for part in subterms(scope.term(f"${link.right}$"))} if head.op != "item" else set()
    known = {name, scope.context.names.spelled(name)} & {
        *spoken,
        *(key.removesuffix("[]") for key in scope.definitions),
    }
    return "" if known - {None} else f"it defines {text(head)}"


class _Trial:
    """A link as it was read, with the hypotheses that bear on it."""

    def __init__(self, task: Task) -> None:
        link, self.task = task.link, task
        limit = rf" \quad {link.limit}" if re.search(r"\\to|arrow|[Oo]\b|[Oo]_", link.source) and link.limit else ""
        relation = "=" if link.relation == r"\equiv" else link.relation
        source = f"${link.left} {relation} {link.right}{limit}$"
        self.scope = task.scope(source)
        self.goal = self.scope.statement(source)
        self.presumed = sorted(self.scope.context.names.presumed)
        self.doubt = "the words beside it may qualify it" * (link.remarked or bool(link.limit and not limit))
        stated = [part for chain in chains(self.scope, task.premises.given) for part in chain]
        self.beside: list[Term] = []
        for condition in link.conditions:
            try:
                self.beside += self.scope.statement(condition, hypothesis=True)
            except ValueError:
                self.doubt = "the condition beside it was not read"
        self.symbols = self._symbols(*self.goal)
        self.given = self._connected([*stated, *self.beside])
        self.known = frozenset().union(*(self._symbols(part) for part in self.given))
        self.known |= self.symbols & self.scope.context.names.declared_real
        self.tacit, self.assumed = self._counts(), self._random()

    def _parts(self, *terms: Term) -> list[Term]:
        return list(subterms(*terms, *(body for _, body in self.scope.mentioned(terms))))

    def _symbols(self, *terms: Term) -> frozenset[str]:
        """The variables, families and functions that have no definition."""
        definitions, parts = self.scope.mentioned(terms), self._parts(*terms)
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
        symbols, reached = {part: self._symbols(part) for part in stated}, self.symbols
        while more := [names for names in symbols.values() if names & reached and not names <= reached]:
            reached = reached.union(*more)
        return [part for part, names in symbols.items() if names & reached or not names]

    def _counts(self) -> list[Term]:
        """What the notation takes for granted: f is a function, and an index or the end of a sum is an integer."""
        parts = self._parts(*self.goal, *self.given)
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
        inside = self._symbols(*moments)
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

    def shown(self, hypotheses: list[Term]) -> list[str]:
        return [text(hypothesis) for hypothesis in hypotheses]

    def attempt(self, more: list[Term]) -> Result:
        given = [links(part) for part in dict.fromkeys([*self.given, *self.tacit, *self.assumed, *more])]
        return decide(self.scope, self.goal, given)

    def tentative(self, more: list[Term]) -> Result | None:
        """As `attempt`, where `more` may contradict the hypotheses."""
        with suppress(ValueError):
            return self.attempt(more)
        return None

    def graded(self, finding: Finding) -> Finding:
        needed = self._missing(self._ends())
        result = self.attempt(needed)
        if result.grade != Grade.PROVED and rescue.is_undefined(result):
            needed = self._missing([*needed, *self._domain()])
            result = self.tentative(needed) or result
        unknown = self._unknown()
        search = rescue.Search(lambda more: self.tentative([*needed, *more]), self._reals())
        endless = not INFINITIES.keys().isdisjoint(subterms(*self.goal)) and not self.symbols <= self.known
        if result.witness is not None or rescue.is_undefined(result) or (endless and not result and not unknown):
            search.witnesses += filter(None, [result.witness])
            hopeless = result.witness is not None and unknown and self._is_one_sided_equation()
            if not hopeless and (ranges := search.run()) is not None:
                more = rescue.hypotheses(ranges)
                needed = [c for c in needed if not self._follows(c, more)] + more
                result = replace(result, grade=Grade.PROVED, witness=None)
        if result.grade == Grade.PROVED:
            needs = [*self.presumed, *self.shown([*self.assumed, *needed])]
            if needs:
                return replace(finding, grade=Kind.NEEDS, detail=", ".join(needs), needs=needs)
            beside = self.shown([*(c for c in self.beside if c in self.given), *self.tacit])
            return replace(
                finding, grade=Kind.PROVED, detail=plain(result.detail) + f", for {', '.join(beside)}" * bool(beside)
            )
        result = search.usual or result
        detail = plain(result.detail)
        if search.plausible:
            detail = (
                f"No counterexample, and no proof, for {', '.join(self.shown(rescue.hypotheses(search.plausible)))}"
            )
        elif result.witness is not None and (doubt := unknown or self._doubt(search)):
            detail = f"It does not hold as it stands, but {doubt}"
        elif result.witness is not None:
            return replace(finding, grade=Kind.FALSE, detail=detail, witness=result.witness)
        return replace(finding, grade=Kind.UNDECIDED, detail=detail)

    def _ends(self) -> list[Term]:
        """That no sum has a last index below its first, where nothing is said of that."""
        sums = [part for part in self._parts(*self.goal) if part.op in ("sum", "prod") and part.args[2:]]
        ends = [make(">=", *part.args[:0:-1]) for part in sums if INFINITIES.keys().isdisjoint(part.args[1:])]
        return [end for end in ends if end.free.isdisjoint(self.known)]

    def _domain(self) -> list[Term]:
        """That each side has a value."""
        goal = self.goal
        with suppress(ValueError):
            goal = [self.scope.expand(part) for part in goal] if self.scope.mentioned(goal) else goal
        return rescue.domain(*goal)

    def _missing(self, conditions: list[Term]) -> list[Term]:
        """Those on the link's own symbols that follow neither from the hypotheses nor from shorter ones."""
        kept: list[Term] = []
        for condition in sorted(dict.fromkeys(conditions), key=lambda part: (len(text(part)), text(part))):
            if condition.free and self._symbols(condition) <= self.symbols and not self._follows(condition, kept):
                kept.append(condition)
        return kept

    def _follows(self, condition: Term, more: list[Term]) -> bool:
        given = [links(part) for part in (*self.given, *more) if part.op != "property" and part.free & condition.free]
        if condition.args[0].op == "var" and not given:
            return False
        with suppress(ValueError, BudgetExceeded), scaled(0.01):
            return decide(self.scope, [condition], given).grade == Grade.PROVED
        return False

    def _reals(self) -> list[str]:
        """The variables that a range might rescue."""
        parts = self._parts(*self.goal)
        random = {name for part in subterms(*self.given, *self.assumed) for name in declared_random(part)}
        return sorted(({part.value for part in parts if part.op == "var"} & self.symbols) - random)

    def _sides(self) -> list[frozenset[str]]:
        return [self._symbols(side) for part in self.goal for side in part.args] or [frozenset()]

    def _is_one_sided_equation(self) -> bool:
        """Whether it is an equation with a symbol on one side, such as no range would make true."""
        kinked = any(
            part.op in ("if", "sum", "integral", "limit") or text(part)[:3] in ("abs", "sqr", "max", "min")
            for part in self._parts(*self.goal)
            if part.op in ("call", "if", *BINDERS)
        )
        return [part.op for part in self.goal] == ["="] and not kinked

    def _unknown(self) -> str:
        """Why a witness would show no error: there is a symbol that may have a meaning."""
        everywhere = frozenset.intersection(*self._sides())
        functions = {part.args[0].value for part in self.tacit if part.op == "property"}
        counts = {part.args[0].value for part in self.tacit if part.op == "integer"}
        loose = self.symbols - self.known
        tied = {name for names in self.task.ties if names <= self.symbols for name in names}
        names = [
            n for n in sorted(loose) if n in functions | tied or n not in everywhere | counts or not _PLAIN.fullmatch(n)
        ]
        names += [name for name in sorted(loose) if self.assumed and name not in names]
        return f"nothing is known of {', '.join(name.removesuffix('[]') for name in names)}" if names else ""

    def _doubt(self, search: rescue.Search) -> str:
        """Any other reason not to call it false."""
        parts = list(subterms(*self.goal))
        if self.doubt or self.assumed:
            return self.doubt or "nothing is known of its random variables"
        if self.presumed:
            return f"it was read on the guess that {self.presumed[0]}"
        if not search.finished:
            return "the search for a missing hypothesis ran out of budget"
        if not self.symbols <= self.known and _SUPPOSING.search(self.task.lead):
            return "the words before it make it a condition"
        if "phi" in [getattr(part.value, "name", "") for part in parts] and "Phi" not in self.task.link.source:
            return "phi may not be the normal density"
        if template("1 - pi") in parts:
            return "pi may be a variable"
        return "it holds to the digits shown" * self._is_rounded(parts)

    def _is_rounded(self, parts: list[Term]) -> bool:
        decimals = re.findall(r"\d\.(\d+)|(?<!\d)\.(\d+)", self.task.link.source)
        if not decimals or self.symbols or [part.op for part in self.goal] != ["="]:
            return False
        unit = num(Fraction(1, 10 ** max(len("".join(digits)) for digits in decimals)))
        close = make("<=", template("abs(u - v)", *self.goal[0].args), unit)
        return decide(self.scope, [close], []).grade == Grade.PROVED


def _is_linear(index: Term) -> bool:
    """Whether an index is an integer just when its variables are, as n + 1 is."""
    return all(
        p.op in ("var", "add", "neg", "mul") or (p.op == "num" and p.value.denominator == 1) for p in subterms(index)
    )
