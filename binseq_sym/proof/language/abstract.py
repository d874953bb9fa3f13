"""Functions known only by their properties, such as the distribution function of an unnamed noise."""

import re
from dataclasses import dataclass
from functools import cached_property

from binseq_sym.proof.language.functions import Function
from binseq_sym.proof.language.terms import Term, inv, make

EXAMPLES = 2


@dataclass(frozen=True, eq=False)
class Abstract(Function):
    """Any function with the stated properties, and with as many derivatives as a statement takes.

    Proofs use the properties alone. Each is then cross-examined at the two `examples`, formulas in u that have those
    properties. Related functions list their examples in step: the second G goes with the second G^-1.

    In a claim that has `states`, the properties become displayed hypotheses, and grant no derivative but `density`.

    Parameters
    ----------
    name : str
        The name under which `let` gives it.
    domain, facts : tuple of str
        Relations that say where it is defined, in its argument u, and what is true of its value y.
    increasing, decreasing : bool
        Whether it is so, strictly.
    bend : int
        1 if it is convex, and -1 if it is concave.
    anchor : tuple of int, optional
        One exact pair (u, y).
    inverts : Abstract, optional
        The function of which it is the inverse.
    examples : tuple of str
        Two formulas in u.
    continuous : bool
        Whether limits pass through it.
    meaning : str
        Its properties in words, for a claim's hypotheses.
    density : Abstract, optional
        Its derivative, where that has a name and properties of its own.
    order : int
        It is this derivative of the examples. `prime` sets it.
    ball, rewrite, derivative, bounds, odd, ends, meromorphic, arity : optional
        For the built-in functions. Leave them out.
    """

    examples: tuple[str, ...] = ()
    continuous: bool = False
    meaning: str = ""
    density: "Abstract | None" = None
    order: int = 0

    @cached_property
    def prime(self) -> "Abstract":
        """Its derivative, with what is true of that if it exists."""
        facts = ("y >= 0",) * self.increasing + ("y <= 0",) * self.decreasing
        return self.density or Abstract(
            facts=facts,
            continuous=self.continuous,
            name=f"{self.name}'",
            domain=self.domain,
            examples=self.examples,
            meaning=self.meaning,
            order=self.order + 1,
        )

    @property
    def statements(self) -> list[str]:
        """Its properties, as hypotheses in the statement language. They grant no derivative but the density."""
        f = self.name

        def at(entry: str, u: str) -> str:
            return re.sub(r"\b[uy]\b", lambda name: u if name[0] == "u" else f"{f}({u})", entry)

        def each(names: str, conclusion: str, *conditions: str) -> str:
            condition = " and ".join([*(at(entry, u) for u in names for entry in self.domain), *conditions])
            return f"forall {', '.join(names)}: {condition + ' implies ' if condition else ''}{conclusion}"

        found = [each("t", at(fact, "t")) for fact in self.facts or [f"defined({f}(t))"]]
        found += [each("st", f"{f}(s) {'<' if self.increasing else '>'} {f}(t)", "s < t")] * (
            self.increasing or self.decreasing
        )
        chord = f"{f}(r*s + (1 - r)*t) {'<=' if self.bend > 0 else '>='} r*{f}(s) + (1 - r)*{f}(t)"
        found += [f"forall r in [0, 1]: {each('st', chord)}"] * bool(self.bend)
        found += [f"{f}({self.anchor[0]}) = {self.anchor[1]}"] if self.anchor else []
        found += [each("t", f"{f}'(t) = {self.density.name}(t)")] if self.density else []
        found += [each("t", f"{self.inverts.name}({f}(t)) = t")] if self.inverts else []
        return found + [each("t", f"continuous({f}, t)")] * (self.continuous and not self.density)

    def slope(self, argument: Term) -> Term:
        """Its derivative at a point.

        Parameters
        ----------
        argument : Term
            The point.
        """
        if isinstance(self.inverts, Abstract):
            return inv(self.inverts.slope(make("call", argument, value=self)))
        return make("call", argument, value=self.prime)


# Examples for users' functions, each with all the properties that it has. The least regular come first.
CATALOGUE = {
    "sin(2*u) + u/3 - 1/2": set(),
    "u^3/5 - u + 1/3": set(),
    "2 + sin(2*u + 1)": {"positive"},
    "u^3 + u - 1": {"increasing"},
    "1 - u - u^3": {"decreasing"},
    "u^2 - u - 1": {"convex"},
    "1 + u - u^2": {"concave"},
    "exp(u - u^2)/3": {"positive"},
    "atan(u + 1)/2": {"increasing"},
    "-atan(u + 1)/2": {"decreasing"},
    "cosh(u - 1)/3": {"positive", "convex"},
    "Phi(u - 1)": {"positive", "increasing"},
    "Phi(1 - u)": {"positive", "decreasing"},
    "u + exp(u) - 2": {"increasing", "convex"},
    "exp(-u) - u - 2": {"decreasing", "convex"},
    "2 + u - exp(-u)": {"increasing", "concave"},
    "2 - u - exp(u)": {"decreasing", "concave"},
    "1 - exp(-u/2)": {"increasing", "concave"},
    "1 - exp(u/2)": {"decreasing", "concave"},
    "3*exp(u)": {"positive", "increasing", "convex"},
    "3*exp(-u)": {"positive", "decreasing", "convex"},
    "log(1 + exp(u))": {"positive", "increasing", "convex"},
    "log(1 + exp(-u))": {"positive", "decreasing", "convex"},
    "2*u - 1": {"increasing", "convex", "concave"},
    "u/3 + 1": {"increasing", "convex", "concave"},
    "1 - 2*u": {"decreasing", "convex", "concave"},
    "-u/3 - 1": {"decreasing", "convex", "concave"},
    "1/3": {"positive", "convex", "concave"},
    "2": {"positive", "convex", "concave"},
}


def with_properties(name: str, properties: set[str], turn: int = 0) -> Abstract:
    """Any function on the whole line with these properties. `turn` varies the examples between functions."""
    fitting = [example for example, has in CATALOGUE.items() if properties - {"function"} <= has]
    if not fitting:
        raise ValueError(f"the hypotheses contradict each other: no function is {' and '.join(sorted(properties))}")
    return Abstract(
        name,
        facts=("y > 0",) * ("positive" in properties),
        increasing="increasing" in properties,
        decreasing="decreasing" in properties,
        bend=1 if "convex" in properties else -1 if "concave" in properties else 0,
        examples=tuple(fitting[(turn + index) % len(fitting)] for index in range(EXAMPLES)),
    )
