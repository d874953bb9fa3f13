"""The search for a proof of a formula of logic or probability. It only proposes: the kernel checks each inference.

context        what is known at one point of a proof
goals          takes a goal apart by its form; `prove` starts here
induction      over an integer of the goal
comparisons    relations: which of the following methods is tried when
arithmetic     by algebra, z3 and calculus
chains         by following known relations
substitution   by putting equals for equals
termwise       from the bodies of sums, integrals and expectations
squeezing      limits
moves          by taking an event or a maximum apart, and other textbook moves
events         compound events from simple ones
extrema        suprema and infima
integrals      changes of variables
laws           combinations of normal variables
existence      that something exists
consequences   what textbook theorems say about the terms of a hard goal
values         normal forms of sums, integrals and expectations, and that they exist
ranges         those of the range of a finite sum or product
integrability  existence, when there is no simpler form
operators      linearity and monotonicity, for those three alike
rules          quantified facts, earlier steps, claims and the library, and their instances
matching       finds an instance
witnesses      guesses what exists
shapes         fingerprints and polynomials
"""
