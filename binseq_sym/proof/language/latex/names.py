"""What is known of each name, which decides between readings: `a(b + c)` is a product only if `a` is a number."""

import re
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from functools import lru_cache

from binseq_sym.proof.language.terms import BINDERS, Term, subterms, var
from binseq_sym.proof.language.tex_printer import tex


@lru_cache(maxsize=4096)
def _look(name: str) -> str:
    """How a name is typeset. Digits are upright already."""
    return re.sub(r"\\mathrm\{(\d+)\}", r"\1", tex(var(name)))


@dataclass
class Names:
    """The evidence of a statement, its hypotheses and its definitions. A family's terms go by the name `x[]`."""

    numbers: set[str] = field(default_factory=set)  # seen standing alone
    applied: set[str] = field(default_factory=set)  # seen as in f(x), whose brackets no product would need
    functions: set[str] = field(default_factory=set)  # declared or defined as such
    families: dict[str, int] = field(default_factory=dict)  # with the number of indices, or 0 if that is not known
    defined: set[str] = field(default_factory=set)
    stated: set[str] = field(default_factory=set)  # standing alone in a hypothesis, or in plain text
    spellings: dict[str, str] = field(default_factory=dict)  # the names of plain text, by their LaTeX
    subscripts: dict[str, set[str]] = field(default_factory=dict)  # those seen on each letter
    arities: dict[str, int] = field(default_factory=dict)  # of each function, as it was first seen
    glyphs: dict[str, str] = field(default_factory=dict)  # which form of a letter such as epsilon is in use
    declared_real: set[str] = field(default_factory=set)  # by a hypothesis that says no more, and so is dropped
    from_zero: set[str] = field(default_factory=set)  # said to be in a set such as N, which may or may not have 0
    # In a manuscript, notation that the language lacks may stand for something unknown. What that takes for granted is
    # listed, and the audit then calls the line neither proved nor false.
    manuscript: bool = False
    presumed: set[str] = field(default_factory=set)

    def copy(self) -> "Names":
        return deepcopy(self)

    def spelled(self, name: str) -> str | None:
        """The name of plain text that is typeset as this one is, as `a1` is for `a_1`."""
        return self.spellings.get(_look(name)) if self.spellings else None

    def define(self, head: Term) -> None:
        """Learn from the left side of a definition: c, F(z), S[n] or A(a)[i]."""
        stem = head.args[0] if head.op == "item" else head
        if stem.op in ("var", "apply"):
            self.defined.add(stem.value + "[]" * (head.op == "item"))
            self.learn([head])

    def learn(self, terms: Iterable[Term]) -> None:
        """Learn from terms that have one reading, as those of plain text do."""
        parts = list(subterms(*terms))
        heads = {part.args[0] for part in parts if part.op == "item"}
        alone = {arg for part in parts for arg in part.args[part.op == "item" :]}
        for part in parts:
            name = part.value.rstrip("'") if part.op in ("var", "apply", "diff", *BINDERS) else ""
            if part.op == "item":
                stem = part.args[0]
                self.families[stem.value] = len(part.args) - 1 or self.families.get(stem.value, 0)
                (self.functions if stem.args else self.numbers).add(f"{stem.value}[]")
            elif part.op == "apply" and part not in heads:
                self.functions.add(name)
            elif name and (part in alone or part not in heads):
                self.numbers.add(name)
                self.stated.add(name)
            self.declare(part)
            if name and (part in alone or part not in heads or "_" not in name):
                self.spellings.setdefault(_look(name), name)

    def declare(self, statement: Term) -> None:
        """Learn from a hypothesis such as convex(f) or iid(X)."""
        if statement.op not in ("property", "predicate", "law"):
            return
        first, word = statement.args[0], statement.value
        if statement.op == "law" and statement.args[1].value == "Density":
            first, word = statement.args[1].args[0], "continuous"
        if first.op != "var":
            return
        if statement.op == "property" or (word in ("continuous", "differentiable") and len(statement.args) < 3):
            self.functions.add(first.value)
        elif word in ("iid", "independent") and len(statement.args) == 1:
            self.families.setdefault(first.value, 1)
            self.numbers.add(f"{first.value}[]")
