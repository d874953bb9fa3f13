"""The suite of notebooks, installed as `binseq_sym.notebooks`."""
