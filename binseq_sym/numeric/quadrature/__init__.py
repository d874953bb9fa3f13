"""Quadrature over the whole line, in two designs.

`plan` chooses `rules` whose error is proved beforehand. `shared_nodes` halves the step on `regions` until two rules
agree, for one integral or a whole table. `survey` finds where an integrand's mass lies, for either.
"""
