"""A transaction that is run again if PostgreSQL picks it as the loser of a deadlock."""

import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from django.db import OperationalError, transaction
from psycopg.errors import DeadlockDetected

P = ParamSpec("P")
R = TypeVar("R")

RETRIES = 2


def atomic_with_retry(function: Callable[P, R]) -> Callable[P, R]:
    """Only for functions whose every effect is in the database."""
    atomic = transaction.atomic(function)

    @functools.wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        for _ in range(RETRIES):
            try:
                return atomic(*args, **kwargs)
            except OperationalError as error:
                if not isinstance(error.__cause__, DeadlockDetected):
                    raise
        return atomic(*args, **kwargs)

    return run
