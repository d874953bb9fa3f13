"""The site of a report: static pages that need no script, no server and no network."""

from binseq_sym.suite.site.build import INDEX, sources, unconverted

__all__ = ["INDEX", "sources", "unconverted"]
