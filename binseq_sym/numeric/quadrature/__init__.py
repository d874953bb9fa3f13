"""Quadrature over the whole line: rules with proved error bounds, and nodes that the cells of a table share."""
