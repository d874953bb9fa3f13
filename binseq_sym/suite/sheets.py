"""The public home of `fragment`, which writes what `derive` returns as LaTeX."""

from binseq_sym.proof.latex.sections import fragment

__all__ = ["fragment"]
