"""The small data sets that ship, and the readers of users' tables."""
