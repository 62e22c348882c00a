"""Keeping the last few results of slow work that several threads ask for."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from threading import Lock


def recent[Key: Hashable, Result](work: Callable[[Key], Result], count: int) -> Callable[[Key], Result]:
    """Like `lru_cache`, but a thread waits for a result that another is working out, and does not repeat it."""

    @lru_cache(maxsize=count)
    def slot(_key: Key) -> list[Result]:
        return []

    lock = Lock()

    def result(key: Key) -> Result:
        kept = slot(key)
        if not kept:
            with lock:
                kept = slot(key)
                if not kept:
                    kept.append(work(key))
        return kept[0]

    return result
