"""`Line`: a step, as a notebook shows it."""

from collections.abc import Callable
from dataclasses import dataclass

from binseq_sym.proof.claims.markdown import step_page
from binseq_sym.proof.claims.record import Grade, Step
from binseq_sym.proof.language.prose import plain
from binseq_sym.proof.latex.theorem import Source, step_source


@dataclass(frozen=True)
class Line:
    """A step, as a notebook shows it. It may be passed to `by`."""

    step: Step
    label: str
    number: int = 0

    def __repr__(self) -> str:
        words = self.step.formula.text if self.step.formula else plain(self.step.why)
        return f"{self.label}, {self.step.grade}{' false' if self.step.breaks else ''}: {words}"

    def _repr_markdown_(self) -> str:
        return step_page(self.step, self.label)

    def latex(self) -> str:
        """The step as LaTeX to paste: its reason and its formula. It needs only amsmath and amssymb."""
        return Source(step_source(self.step))


def culprit(line: Line, weakest_link: Callable[[], tuple[int, Step] | None] | None) -> tuple[Step, str]:
    """The link of a failed step that is to blame, or else the whole step, with its label."""
    found = weakest_link and weakest_link()
    if found and (found[1].grade == Grade.REFUTED or line.step.grade != Grade.REFUTED):
        return found[1], f"{line.label}, link {found[0]}"
    return line.step, line.label
