"""The search for a counterexample, which also cross-examines every proof."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from flint import arb, ctx

from binseq_sym.proof.balls import PRECISIONS, TIE, Blurred, Undefined, enclose, exact, order, truth
from binseq_sym.proof.domain import World, at_example
from binseq_sym.proof.printer import span
from binseq_sym.proof.prover import Prover
from binseq_sym.proof.record import Prose, Span
from binseq_sym.proof.sampling import Sample
from binseq_sym.proof.smt import GLANCE
from binseq_sym.proof.terms import NEGATIONS, RELATIONS, OutOfReach, Term, make, num, substitute

FINE = (128, 512, 4096)
SETTLED = 4  # points beyond balls that a thorough search tries to settle by algebra


class Counterexample(Exception):
    """A point that meets the hypotheses, at which the relation is certainly false."""

    def __init__(self, values: dict[str, Term], words: Prose) -> None:
        self.values, self.words = values, words


class NotDefined(OutOfReach):
    def __init__(self, words: Prose) -> None:
        self.words = words


@dataclass
class Search:
    """Looks at one relation in one world. Raises `Counterexample` or `NotDefined`."""

    world: World
    goal: Term
    agreed: int = 0  # points at which the relation holds, or at which its sides are too close to tell apart
    blurred: int = 0
    ties: int = 0
    signs: set[int] = field(default_factory=set)

    def look(self, samples: Iterable[Sample], thorough: bool = False) -> None:
        goal = at_example(self.goal, self.world.example)
        for sample in samples:
            try:
                holds = self._holds(goal, sample, thorough)
            except Undefined as error:
                where = self.world.describe(sample)
                raise NotDefined([span(error.part), Span(" is not defined at "), *where]) from None
            if holds is False:
                words = [*self.world.describe(sample), Span(_sides(goal, sample))]
                raise Counterexample(self.world.values(sample), words)
            self.agreed += holds is True
            self.blurred += holds is None

    def _holds(self, goal: Term, sample: Sample, thorough: bool) -> bool | None:
        point = {name: exact(value) for name, value in sample.items()}
        if goal.op == "integer":
            return truth(goal, point)
        closely = thorough and self.ties + self.blurred < SETTLED
        sign = order(goal, point, FINE if closely else PRECISIONS)
        if isinstance(sign, int):
            self.signs.add(sign)
            return sign in RELATIONS[goal.op]
        if closely:
            instance = substitute(goal, {name: num(value) for name, value in sample.items()})
            if Prover([], GLANCE).proves(make(NEGATIONS[goal.op], *instance.args)):
                return False
        self.ties += thorough and sign == TIE
        return True if sign == TIE else None


def _sides(goal: Term, sample: Sample) -> str:
    point = {name: exact(value) for name, value in sample.items()}
    for bits, digits in ((256, 10), (256, 40), (4096, 120)):
        try:
            texts = [_decimal(side, point, bits, digits) for side in goal.args]
        except Blurred:
            continue
        if len(texts) == 1:
            return f", where it is {texts[0]}"
        if texts[0] != texts[1] or order(goal, point) == 0:
            return f", where the sides are {texts[0]} and {texts[1]}"
    return ""


def _decimal(term: Term, point: dict[str, object], bits: int, digits: int) -> str:
    with ctx.workprec(bits):
        mantissa, mark, exponent = arb(enclose(term, point, bits)).str(digits, radius=False).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + mark + exponent
