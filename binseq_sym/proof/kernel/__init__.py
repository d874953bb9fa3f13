"""The only maker of theorems. Trusted."""
