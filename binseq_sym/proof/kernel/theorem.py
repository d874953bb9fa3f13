"""`Theorem`, which only the kernel can make.

A theorem says: wherever all its hypotheses hold, so does its conclusion. That is for every value of its variables, and
on every probability space. Each rule of the kernel is a function that returns one, by calling `derive`. Nothing outside
`kernel/` may call that, so a fault in a tactic or a search can lose a proof, and cannot make a false one.

A rule that has a side condition adds it to the hypotheses of its result. Whoever uses the rule then owes it.
"""

from collections.abc import Iterable
from dataclasses import InitVar, dataclass

from binseq_sym.proof.language.terms import OutOfReach, Term

_KEY = object()


class RuleMisapplied(OutOfReach):
    """The arguments of a rule do not have the form that it needs."""


@dataclass(frozen=True, eq=False)
class Theorem:
    """A conclusion, its hypotheses, and what its proof used."""

    hypotheses: tuple[Term, ...]
    conclusion: Term
    methods: frozenset[str]  # in words, such as "z3"
    sources: frozenset[tuple[str, str]]  # what it takes on trust: ("library", name), ("claim", id) or ("gap", label)
    key: InitVar[object]

    def __post_init__(self, key: object) -> None:
        if key is not _KEY:
            raise TypeError("only the kernel's rules make theorems")


def derive(
    conclusion: Term,
    *premises: Theorem,
    hypotheses: Iterable[Term] | None = None,
    owing: Iterable[Term] = (),
    methods: Iterable[str] = (),
    sources: Iterable[tuple[str, str]] = (),
) -> Theorem:
    """A new theorem. Its hypotheses are those of the premises, unless `hypotheses` replaces them, and `owing`."""
    inherited: list[Term] = []
    methods, sources = frozenset(methods), frozenset(sources)
    for premise in premises:
        require(type(premise) is Theorem, "a premise is not a theorem")
        inherited += premise.hypotheses
        methods |= premise.methods
        sources |= premise.sources
    kept = inherited if hypotheses is None else hypotheses
    return Theorem(tuple(dict.fromkeys([*kept, *owing])), conclusion, methods, sources, _KEY)


def require(condition: object, problem: str) -> None:
    """Stop a rule whose arguments do not fit it."""
    if not condition:
        raise RuleMisapplied(problem)
