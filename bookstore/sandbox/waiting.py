"""Waiting for a condition, with a deadline."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def wait_until(
    condition: Callable[[], T | None],
    timeout: float = 30,
    *,
    what: str = "",
    interval: float = 0.05,
) -> T:
    """Return the first true value of `condition()`, or raise TimeoutError."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout:g} s for {what or condition}; last saw {value!r}")
        time.sleep(interval)
    return value
