"""Weng and Feng, "On the estimation of correlation in a binary sequence model" (arXiv:1712.09694)."""
