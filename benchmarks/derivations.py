"""The cost of grading the conditions, and of deriving and testing the results, for named densities and formulas."""

from clock import in_new_process, print_head, print_row, shown

SETUP = "from binseq_sym import Model\nfrom binseq_sym.correlation.results import derive"
NUMBERS = 'a="0.3", tau="0.5", n=1000, k=300, a1="0.3", a2="0.7"'
MODELS = [
    ("normal", "normal"),
    ("laplace", "t(5)"),
    ("1/cosh(z)", "exp(-z^4)"),
    ("exp(-(z - 3)^2) + exp(-(z + 3)^2)/2", "exp(-abs(z)^1.5)"),
    ("phi(z)*Phi(3*z)", "1/(1 + z^4)"),
]


def derivations() -> None:
    """Each in a new process, so that a formula's scaling is included."""
    print_head("Noise, factor", "`conditions()`", "`derive`, symbolic", "`derive`, tested to order 2")
    for pair in MODELS:
        calls = (f"Model{pair}.conditions()", f"derive{pair}", f"derive(*{pair}, {NUMBERS}, order=2)")
        print_row(", ".join(f"`{name}`" for name in pair), *(shown(in_new_process(SETUP, call)[1]) for call in calls))


COSTS = {"derivations": derivations}
