"""Keeping Python's collector of cycles away from a check, which makes many small objects that last."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

INTERVAL = 5_000_000  # new objects between two collections
_made = 0


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """What the block makes joins the oldest generation unvisited. A program's own settings are left as they are."""
    global _made
    thresholds = gc.get_threshold()
    if not gc.isenabled() or not 0 < thresholds[0] < INTERVAL or gc.get_freeze_count():
        yield
        return
    gc.set_threshold(INTERVAL)
    try:
        yield
    finally:
        _made += gc.get_count()[0]
        gc.freeze()
        gc.unfreeze()
        gc.set_threshold(*thresholds)
        if _made > INTERVAL:
            _made = 0
            gc.collect()
