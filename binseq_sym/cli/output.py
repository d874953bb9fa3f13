"""What `estimate` and `density` share: files that are written whole or not at all, a summary, and progress."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from binseq_sym import progress
from binseq_sym.staging import write_files

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from binseq_sym.plots.picture import Picture

Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="OUT.csv", help="Write the table here; - is standard output.")
]
Plot = Annotated[Path | None, typer.Option("--plot", metavar="FILE", help="Draw the result: .png, .pdf or .svg.")]
Sheet = Annotated[str | None, typer.Option(metavar="NAME", help="Read only this sheet of a workbook.")]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="For text that is not UTF-8, UTF-16 or Windows-1252, as in cp1251.")
]
PICTURES = (".png", ".pdf", ".svg")
STANDARD_OUTPUT = Path("-")

Columns = Mapping[str, Any]


@dataclass
class Job:
    """The files of `estimate` or `density`. Making it refuses a bad output, before the work starts.

    Parameters
    ----------
    inputs : sequence of Path
        The files that are read, which must not be overwritten.
    output, plot : Path or None
        Where the table and the figure go, if they are wanted.
    """

    inputs: Sequence[Path]
    output: Path | None
    plot: Path | None
    _start: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        if self.output and self.output.suffix.lower() in (".xlsx", ".xls", ".ods", *PICTURES):
            raise ValueError(f"-o writes a CSV, so {self.output} is the wrong name for it")
        if self.plot and self.plot.suffix.lower() not in PICTURES:
            raise ValueError(f"--plot writes {', '.join(PICTURES[:-1])} or {PICTURES[-1]}, not {self.plot}")
        if self.output and self.plot and _same(self.output, self.plot):
            raise ValueError(f"-o and --plot are the same file, {self.plot}")
        for path in filter(None, (self.output, self.plot)):
            if path != STANDARD_OUTPUT:
                self._check(path)

    def _check(self, path: Path) -> None:
        if source := next((source for source in self.inputs if _same(source, path)), None):
            raise ValueError(f"{path} would overwrite the input {source}: choose another name")
        if path.is_dir():
            raise ValueError(f"{path} is a folder: name a file")
        if not (folder := _real(path).parent).is_dir() and not path.exists():
            raise ValueError(f"{path} cannot be written: there is no folder {folder}")
        if not os.access(path if path.exists() else folder, os.W_OK):
            raise ValueError(f"{path} cannot be written: permission denied")

    def progress(self, label: str) -> AbstractContextManager[Callable[[float], None]]:
        """Show the progress of one stage, once the whole job has taken a few seconds."""
        return progress.show_progress(label, delay=self._start + progress.QUIET_SECONDS - time.monotonic())

    def finish(
        self, blocks: Iterable[Columns], size: int, picture: Callable[[], "Picture"], summary: str, notes: Iterable[str]
    ) -> None:
        """Write the table and the figure, where they were asked for, and print the summary.

        Parameters
        ----------
        blocks : iterable of mapping
            The table, some rows at a time, as an array for each column.
        size : int
            The number of rows in all.
        picture : callable
            Makes the figure. It is called only if one is wanted.
        summary : str
            For standard output, unless the table goes there.
        notes : iterable of str
            For standard error.
        """
        files: dict[Path, Iterable[bytes]] = {}
        if self.plot:
            with self.progress("Drawing"):
                files[self.plot] = [picture().render(self.plot.suffix[1:].lower())]
        printed = self.output and _is_standard_output(self.output)
        if printed:
            sys.stdout.writelines(part.decode() for part in self._csv(blocks, size))
        elif self.output:
            files[self.output] = self._csv(blocks, size)
        write_files(files)
        for note in notes:
            print("binseq: note:", printable(note), file=sys.stderr)
        if not printed:
            print(
                summary,
                f"Wrote {' and '.join(map(str, files))}." if files else "-o OUT.csv writes the table.",
                sep="\n",
            )

    def _csv(self, blocks: Iterable[Columns], size: int) -> Iterator[bytes]:
        done = 0
        with self.progress("Writing") as show:
            for columns in blocks:
                rows = list(map(",".join, zip(*map(cells, columns.values()), strict=True)))
                yield "\n".join([*[",".join(columns)] * (not done), *rows, ""]).encode()
                show((done := done + len(rows)) / size)


def printable(line: str) -> str:
    """With each control character escaped, so that a user's file cannot drive the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in line)


def cells(values: "NDArray[Any]", digits: int = 10) -> list[str]:
    """An array as text, with a blank for NaN. No column holds a user's text, so none needs quoting.

    >>> import numpy as np
    >>> cells(np.array([1 / 3, np.nan, -0.0, 2.0]))
    ['0.3333333333', '', '0', '2']
    """
    import numpy as np
    import pandas as pd

    if values.dtype.kind not in "iuf":
        return values.tolist()
    codes, distinct = pd.factorize(values)  # the rows of a deep histogram share a few values
    form = f".{digits}g" if values.dtype.kind == "f" else "d"
    return np.array([*(format(value + 0, form) for value in distinct.tolist()), ""], object)[codes].tolist()


def grid(columns: Columns) -> str:
    """A short table for the terminal."""
    texts = [[name, *cells(values, 4)] for name, values in columns.items()]
    widths = [max(map(len, column)) for column in texts]
    rows = zip(*texts, strict=True)
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in rows
    )


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _same(one: Path, other: Path) -> bool:
    """Whether two paths lead to one file, through any link."""
    return one.samefile(other) if one.exists() and other.exists() else _real(one) == _real(other)


def _is_standard_output(path: Path) -> bool:
    return path in (STANDARD_OUTPUT, Path("/dev/stdout"))
