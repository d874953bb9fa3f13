"""A machine-checked edition of two papers on binary sequences, and the toolkit that checks them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from binseq_sym.correlation.groups import fit_groups
    from binseq_sym.correlation.model import Model
    from binseq_sym.correlation.symbolic.derivation import Derivation
    from binseq_sym.correlation.symbolic.laplace import laplace_coefficient
    from binseq_sym.numeric.arithmetic import PrecisionError
    from binseq_sym.proof.checker import check
    from binseq_sym.proof.claims.claim import Claim
    from binseq_sym.proof.claims.evidence import agree, averages, below, decays
    from binseq_sym.proof.claims.failure import StepFailed
    from binseq_sym.proof.latex.source import latex
    from binseq_sym.proof.values import evaluate

    __version__: str

__all__ = [
    "Claim",
    "Derivation",
    "Model",
    "PrecisionError",
    "StepFailed",
    "__version__",
    "agree",
    "averages",
    "below",
    "check",
    "decays",
    "evaluate",
    "fit_groups",
    "laplace_coefficient",
    "latex",
]

# Imported on first use, so that `binseq --help` does not wait for sympy.
_HOMES = {
    "Claim": "proof.claims.claim",
    "Derivation": "correlation.symbolic.derivation",
    "Model": "correlation.model",
    "PrecisionError": "numeric.arithmetic",
    "StepFailed": "proof.claims.failure",
    "check": "proof.checker",
    "evaluate": "proof.values",
    "fit_groups": "correlation.groups",
    "laplace_coefficient": "correlation.symbolic.laplace",
    "latex": "proof.latex.source",
    **dict.fromkeys(("agree", "averages", "below", "decays"), "proof.claims.evidence"),
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    # An import makes many objects that all last, so collecting meanwhile is wasted.
    with import_module(f"{__name__}.proof.language.memory").seldom_collecting():
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
