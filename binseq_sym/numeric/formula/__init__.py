"""A sympy formula in one variable: its values on balls, its zeros and smooth pieces, and its bounds on a ray."""
