"""`StepFailed`, which a notebook shows as mathematics and not as a traceback."""

from collections.abc import Callable
from traceback import extract_tb
from typing import Any

from binseq_sym.proof.claims.markdown import step_page
from binseq_sym.proof.claims.record import Step


class StepFailed(AssertionError):
    """A step or a confirmation did not pass. Catching this does not take it off the claim."""

    _shown: Callable[[], tuple[Step, str]] | None = None

    def _render_traceback_(self) -> list[str]:
        """IPython calls this for an error that no one caught, and prints the lines in place of its traceback."""
        from IPython.display import display

        if self._shown:
            (step, label), self._shown = self._shown(), None  # IPython asks again, for its history
            words = f"{label}, {step.grade}" + (f": {step.formula.text}" if step.formula else "")
            display({"text/markdown": step_page(step, label), "text/plain": words}, raw=True)
        frames = extract_tb(self.__traceback__)
        # The first frame is IPython's own, and the next is the cell's.
        return [*(f"Line {frame.lineno}: {frame.line}" for frame in frames[1:2]), f"StepFailed: {self}"]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.args  # `_shown` holds a whole theory, which cannot be sent to another process


def failure(message: str, shown: Callable[[], tuple[Step, str]]) -> StepFailed:
    """The error for a step. `shown` gives the part to typeset and its label, and is called only if that is wanted."""
    error = StepFailed(message)
    error._shown = shown
    return error
