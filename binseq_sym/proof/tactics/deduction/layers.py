"""A table that also sees the tables outside it, as a `ChainMap` does, at a tenth of that one's cost for a miss."""

from collections.abc import Iterator, ValuesView
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Layers(Generic[Key, Value]):
    def __init__(self, outer: "Layers[Key, Value] | None") -> None:
        self.own: dict[Key, Value] = {}
        self._tables: list[dict[Key, Value]] = [self.own, *(() if outer is None else outer._tables)]

    def get(self, key: Key) -> Value | None:
        for table in self._tables:
            if key in table:
                return table[key]
        return None

    def __contains__(self, key: Key) -> bool:
        return self.get(key) is not None

    def __getitem__(self, key: Key) -> Value:
        return next(table[key] for table in self._tables if key in table)

    def __setitem__(self, key: Key, value: Value) -> None:
        self.own[key] = value

    def __iter__(self) -> Iterator[Key]:
        return iter(self._merged())

    def __len__(self) -> int:
        return len(self._merged())

    def values(self) -> ValuesView[Value]:
        return self._merged().values()

    def _merged(self) -> dict[Key, Value]:
        """The outermost first."""
        merged: dict[Key, Value] = {}
        for table in self._tables[::-1]:
            merged |= table
        return merged
