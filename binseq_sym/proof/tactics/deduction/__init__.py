"""The search for a proof of a formula of logic or probability. It only proposes: the kernel checks each inference.

context        what is known at one point of a proof
goals          takes a goal apart by its form; `prove` starts here
comparisons    relations, by algebra, by chaining, and term by term
values         normal forms of sums, integrals and expectations, and that they exist
operators      linearity and monotonicity, for those three alike
rules          quantified facts, earlier steps, claims and the library, and their instances
matching       finds an instance
witnesses      guesses what exists
shapes         fingerprints and polynomials
"""
