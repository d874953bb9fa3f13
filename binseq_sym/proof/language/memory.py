"""Keeping Python's collector of cycles from visiting, again and again, the many small objects that a check keeps."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

MANY = 15_000  # new objects. Python itself would by then have moved all that came before to its oldest generation
INTERVAL = 2_500_000  # new objects between two full collections
_made = 0


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """If the block makes many objects, most of them last, so they join the oldest generation without a visit."""
    global _made
    thresholds = gc.get_threshold()
    if not gc.isenabled() or not 0 < thresholds[0] < INTERVAL:
        yield
        return
    gc.set_threshold(INTERVAL)
    try:
        yield
    finally:
        if (young := gc.get_count()[0]) > MANY and not gc.get_freeze_count():
            _made += young
            if _made > INTERVAL:
                _made = 0
                gc.collect()
            gc.freeze()
            gc.unfreeze()
        gc.set_threshold(*thresholds)
