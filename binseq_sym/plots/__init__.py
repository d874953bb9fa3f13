"""The one figure style, and the pictures that notebooks and commands share."""
