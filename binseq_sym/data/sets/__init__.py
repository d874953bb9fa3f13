"""The data sets that ship, and the maker of the example prices. `../SOURCES.md` credits each."""
