"""Exact algebra and z3: relations between terms that have no sum, integral or limit."""
