"""The cost of masses and samples on Cantor space."""

import numpy as np
from clock import print_head, print_row, shown, timed

from binseq_sym.density import measure
from binseq_sym.density.randomness import p_values

NAMES = ["fair", "bernoulli(1/3, 1/10)", "markov(1/4, 1/2)", "galton-watson(7/10)"]


def measures() -> None:
    print_head("10^6 words of 64 bits", "`sample`", "`packed_log_mass`", "`log_mass`", "`p_values`")
    for name in NAMES:
        chosen = measure(name)
        bits, drawing = timed(chosen.sample, np.random.default_rng(0), 10**6, 64)
        jobs = [
            (chosen.packed_log_mass, np.packbits(bits, axis=1), 64),
            (chosen.log_mass, bits),
            (p_values, bits, name),
        ]
        print_row(f"`{name}`", shown(drawing), *(shown(timed(*job)[1]) for job in jobs))


COSTS = {"measures": measures}
