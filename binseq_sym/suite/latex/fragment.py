"""One claim as a file that stands alone in a user's article. It is `theorem`'s source, with the preamble's hooks."""

from collections.abc import Collection, Iterable

from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.proof.claims.widths import PAGE_WIDTH
from binseq_sym.proof.latex.dollars import parse_dollars
from binseq_sym.proof.latex.idioms import wrapped
from binseq_sym.proof.latex.theorem import Writer
from binseq_sym.proof.latex.typeset import heading, with_full_stop

PREAMBLE = "binseq-preamble.tex"


class Linked(Writer):
    """Writes a claim with colours and references. `present` are the ids that the export holds."""

    def __init__(self, entry: Entry, present: Collection[str], page: float = PAGE_WIDTH) -> None:
        super().__init__(entry, page)
        self._present = present

    def reference(self, name: str) -> str:
        return rf"\binseqcite{{{name}}}" if name in self._present else rf"\binseqid{{{name}}}"

    def tinted(self, word: str) -> str:
        return rf"\binseqtint{{{word}}}{{{word}}}"


class Fragment(Linked):
    def title(self) -> str:
        return rf"\binseqnumber {super().title()}"

    def file(self, figures: Iterable[str]) -> str:
        """The claim's own file, which ends with these lines for its figures."""
        lines = [
            f"% Written by binseq export. It needs {PREAMBLE} in the preamble.",
            rf"\begin{{binseqclaim}}{{{self.record.id}}}",
            self.source().rstrip(),
            *figures,
            r"\end{binseqclaim}",
        ]
        return "\n".join(lines) + "\n"


def figure(path: str, caption: str) -> str:
    """A figure, by its path from the file that holds this line."""
    return wrapped(rf"\binseqfigure{{{path}}}{{{heading(with_full_stop(parse_dollars(caption)))}}}")
