"""The histogram beside a `collections.Counter` of prefixes, and its cost on large samples."""

import random
import statistics
from collections import Counter
from functools import partial

import numpy as np
from clock import in_new_process, print_head, print_row, shown, timed
from comparisons import CALLS, Comparison

from binseq_sym.density import Words, histogram, ramp

SIZE = 10**6


def count_prefixes(words: list[str], depth: int) -> Counter[str]:
    return Counter([word[:depth] for word in words])


def against_counter(length: int, depth: int, as_text: bool, rng: random.Random) -> tuple[float, float]:
    """Ours checks and packs the array, and gives densities too. The baseline gets its list of strings for nothing."""
    times = []
    for _ in range(CALLS):
        bits = ramp().sample(np.random.default_rng(rng.getrandbits(64)), SIZE, length)
        text = Words.of(bits).strings()
        counted, slow = timed(count_prefixes, text.tolist(), depth)
        found, fast = timed(histogram, text if as_text else bits, depth)
        if dict(zip(found.cylinders.strings().tolist(), found.counts.tolist(), strict=True)) != counted:
            raise SystemExit("The two counts differ")
        times.append((fast, slow))
    ours, theirs = map(statistics.median, zip(*times, strict=True))
    return ours, theirs


_COUNTER = "A `Counter` of prefixes"
COMPARISONS = {
    "histogram-text": Comparison(
        "A histogram of 10^6 strings of 32 bits, depth 10", _COUNTER, 5, partial(against_counter, 32, 10, True)
    ),
    "histogram-bits": Comparison(
        "The same, from a matrix of bits", _COUNTER, 5, partial(against_counter, 32, 10, False)
    ),
    "histogram-64": Comparison("The same, 64 bits at depth 64", _COUNTER, 5, partial(against_counter, 64, 64, False)),
}

SETUP = """
import numpy as np
from binseq_sym.density import Words, histogram
rng = np.random.default_rng(0)
bits, lengths = rng.integers(0, 2, ({size}, {length}), np.uint8), rng.integers(1, {length} + 1, {size}, np.int16)
"""
JOBS = {
    "Depth 10": (64, "histogram(bits, 10)"),
    "Depth 64": (64, "histogram(bits, 64)"),
    "Depth 64, with intervals": (64, "len(histogram(bits, 64).intervals())"),
    "Depth 64, a Markov reference": (64, "histogram(bits, 64, 'markov(1/4, 1/2)')"),
    "Depth 64, differing lengths": (64, "histogram(Words.from_bits(bits, lengths), 64)"),
    "Depth 128": (128, "histogram(bits, 128)"),
    "Depth by leave-one-out": (64, "histogram(bits)"),
    "The same, differing lengths": (64, "histogram(Words.from_bits(bits, lengths))"),
}


def large_samples() -> None:
    """The peak includes the matrix of bits, at a byte a bit."""
    print_head("Histogram of a matrix of bits", "10^6 words", "Peak memory", "10^7 words", "Peak memory")
    for job, (length, expression) in JOBS.items():
        runs = (in_new_process(SETUP.format(size=size, length=length), expression) for size in (SIZE, 10 * SIZE))
        print_row(job, *(cell for _, seconds, peak in runs for cell in (shown(seconds), f"{peak:,.0f} MB")))


COSTS = {"histograms": large_samples}
