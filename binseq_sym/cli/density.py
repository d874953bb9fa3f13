"""`binseq density`: the histogram of binary words."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from binseq_sym.cli.output import Columns, Encoding, Job, Output, Plot, Sheet, grid

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from binseq_sym.data.words import Sample
    from binseq_sym.density import Histogram
    from binseq_sym.plots.picture import Picture

MEASURES = "fair, bernoulli(P), markov(AFTER_0, AFTER_1), golden-mean or galton-watson(P)"
SHOWN = 16
"""Rows in the summary."""


def density(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="Words of 0 and 1: text, CSV, .inp or .xlsx.")
    ] = None,
    depth: Annotated[
        int | None, typer.Option(min=0, max=1000, metavar="K", help="Bits in a cylinder. Else leave-one-out chooses.")
    ] = None,
    output: Output = None,
    plot: Plot = None,
    reference: Annotated[str, typer.Option(metavar="MEASURE", help=f"The reference measure: {MEASURES}.")] = "fair",
    level: Annotated[str, typer.Option(metavar="L", help="The confidence of each interval.")] = "0.95",
    worst_case: Annotated[
        bool, typer.Option("--worst-case", help="Intervals that hold however the short words would have gone on.")
    ] = False,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column of words, or those of bits as FIRST:LAST.")
    ] = None,
    count: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column that says how often each word occurs, or none.")
    ] = None,
    pad: Annotated[
        int | None, typer.Option(metavar="K", help="Restore leading zeros up to K bits. 0 says that none was lost.")
    ] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    example: Annotated[bool, typer.Option("--example", help="Use Seattle's wet days, which ship.")] = False,
) -> None:
    """Estimate the density of binary words by a histogram.

    Its cells are cylinders, and each has a confidence interval.
    """
    from binseq_sym.data import SEATTLE
    from binseq_sym.data.words import read_words
    from binseq_sym.density import BadWord, clopper_pearson, histogram, measure

    if bool(file) == example:
        raise ValueError("give a file of words, or else --example")
    job, against = Job([file or SEATTLE], output, plot), measure(reference)
    clopper_pearson([0], 1, level)  # a bad level is refused before the long work
    with job.progress("Reading") as show:
        sample = read_words(
            job.inputs[0], column=column, count=count, pad=pad, sheet=sheet, encoding=encoding, progress=show
        )
    with job.progress("Counting"):
        try:
            found = histogram(sample.words, depth, against)
        except BadWord as error:
            raise sample.fault(error) from None
        numbers = {"count": found.counts, "mass": found.masses, "density": found.densities}
        numbers |= found.intervals(level, worst_case=worst_case)._asdict()

    def rows(chosen: "slice | NDArray[np.intp]") -> Columns:
        return {"cylinder": found.labels(chosen)} | {name: values[chosen] for name, values in numbers.items()}

    def picture() -> "Picture":
        from binseq_sym.plots.histograms import histograms

        return histograms(found)

    step = 2**21 // max(32, found.depth)
    blocks = (rows(slice(i, i + step)) for i in range(0, len(found), step))
    summary = _summary(sample, found, rows(_heaviest(found)), level, worst_case)
    job.finish(blocks, len(found), picture, summary, [*sample.notes, *_length_notes(found)])


def _length_notes(found: "Histogram") -> list[str]:
    if not found.lengths_depend_on_bits:
        return []
    p_value = f"= {found.length_p_value:.1g}" if found.length_p_value > 1e-6 else "< 1e-6"
    return [
        f"a word's length depends on its bits (p {p_value}), so each interval allows for any way that the short words"
        " might have gone on. The estimates assume that an ending says nothing of the bits that would have followed"
    ]


def _heaviest(found: "Histogram") -> "NDArray[np.intp]":
    import numpy as np

    return np.sort(np.argsort(-found.masses, kind="stable")[:SHOWN])


def _summary(sample: "Sample", found: "Histogram", rows: Columns, level: str, worst_case: bool) -> str:
    from binseq_sym.density import MAX_DEPTH

    words = sample.words
    lengths = " to ".join(map(str, dict.fromkeys((words.lengths.min(), words.longest))))
    more = " or more" * (words.longest == MAX_DEPTH)
    how = "as given" if found.scores is None else f"chosen by leave-one-out from 0 to {max(found.scores)}"
    lines = [
        f"{found.size:,} word(s) of length {lengths}{more}, from {sample.source}.",
        f"Depth {found.depth}, {how}. Reference measure: {found.reference}.",
    ]
    if found.short:
        lines.append(f"{found.short:,} word(s) end before that depth, so the masses are product-limit estimates.")
    shown = {name: values for name, values in rows.items() if not name.startswith("mass_")}
    shown["cylinder"] = shown["cylinder"].astype(object)
    shown["cylinder"][:] = [label if len(label) <= 28 else f"{label[:24]}...]" for label in shown["cylinder"]]
    lines += ["", grid(shown), ""]
    if len(found) > SHOWN:
        lines.append(f"These are the {SHOWN} heaviest of {len(found):,} cylinders with mass.")
    lines.append(
        f"Each interval has the level {level.strip()}{', allowing for the choice of depth' * bool(found.scores)}."
    )
    if found.short and (worst_case or found.lengths_depend_on_bits):
        lines.append("They hold however the short words would have gone on.")
    elif found.short:
        lines.append(
            f"They assume that lengths are independent of bits (p = {found.length_p_value:.2g}): see --worst-case."
        )
    return "\n".join(lines)
