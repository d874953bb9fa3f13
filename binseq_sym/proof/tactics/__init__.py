"""Methods that propose proofs, which the kernel checks."""
