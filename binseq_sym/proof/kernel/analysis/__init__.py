"""Limits and growth at infinity."""
