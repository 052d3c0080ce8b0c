"""A circuit breaker whose state is in PostgreSQL, shared by every worker and web process."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Protocol

from django.db import DEFAULT_DB_ALIAS, DatabaseError, InterfaceError, connections
from django.db.transaction import TransactionManagementError

from outbox import sql
from outbox.outcomes import CircuitOpen, Never, ProviderDown, Refused, is_outage
from outbox.sql import django_internals
from outbox.sql.sessions import drop_broken_connection

COUNTED = "outbox_counted_by_circuit"


@dataclass(frozen=True)
class Circuit:
    """Stops calls to a provider that keeps failing, and lets one through now and then."""

    name: str
    # Failures in a row that open it. Too low: a blip stops all calls for a cooldown. Too high:
    # more callers wait on a provider that is down.
    failures: int = field(default=5, kw_only=True)
    # Time between trial calls. Too low: a struggling provider gets no rest. Too high: work
    # resumes that much later than it could.
    cooldown: timedelta = field(default=timedelta(seconds=5), kw_only=True)

    def call(self) -> AbstractContextManager[None]:
        """Guard one use of the provider. Raises ProviderDown at once while the circuit is open."""
        if _in_transaction():
            raise TransactionManagementError(
                "Call a provider outside any transaction, which would hold its locks meanwhile and "
                "roll the circuit's count back. Under ATOMIC_REQUESTS, use @non_atomic_requests."
            )
        lent = lent_gate.get()
        return guard(lent if lent and lent.circuit.name == self.name else _StoredGate(self))

    def recoveries(self) -> int:
        """How often a call that began after a failure has succeeded."""
        return int(sql.query("providers.recoveries", name=self.name)[0].recoveries)

    def record_success(self, began: float) -> None:
        """`began` is on the `time.monotonic` clock."""
        ago = timedelta(seconds=time.monotonic() - began)
        sql.execute("providers.served", name=self.name, began_ago=ago)

    def record_failures(self, count: int, reason: str) -> None:
        limits = {"limit": self.failures, "cooldown": self.cooldown}
        sql.execute("providers.failed", name=self.name, count=count, reason=reason, **limits)

    def refusal(self, wait: timedelta) -> CircuitOpen:
        return CircuitOpen(f"The circuit {self.name} is open.", retry_after=wait)


class Gate(Protocol):
    """A circuit's state, as one caller reads and changes it."""

    @property
    def circuit(self) -> Circuit: ...

    def enter(self) -> None:
        """Raises CircuitOpen unless the call may be made."""

    def leave(self, began: float, answered: bool | None, reason: str) -> None:
        """`answered` is None if the call says nothing of the provider. Only false has a reason."""


# A worker lends each handler a gate in memory, and reads and writes the circuit once for many.
lent_gate: ContextVar[Gate | None] = ContextVar("outbox_gate", default=None)


@contextmanager
def guard(gate: Gate) -> Iterator[None]:
    gate.enter()
    began, answered, reason = time.monotonic(), None, ""
    try:
        yield
        answered = True
    except (Never, Refused):
        answered = True  # A refusal is an answer.
        raise
    except BaseException as error:
        if is_outage(error):
            answered, reason = False, _reason(error)
            blame_the_provider(error)
        raise
    finally:
        gate.leave(began, answered, reason)


def _reason(error: BaseException) -> str:
    """It goes out in alerts, so a library's own text, which may hold a URL, is left out."""
    text = str(error) if isinstance(error, ProviderDown) else ""
    return "".join(c if c.isprintable() else " " for c in text[:300]) or type(error).__name__


def blame_the_provider(error: BaseException) -> None:
    vars(error)[COUNTED] = True


def blames_the_provider(error: BaseException) -> bool:
    """A hang or a lost connection does so only if it happened inside `Circuit.call`."""
    return isinstance(error, ProviderDown) or COUNTED in vars(error)


@dataclass(frozen=True)
class _StoredGate:
    circuit: Circuit

    def enter(self) -> None:
        names: dict[str, Any] = {"name": self.circuit.name, "cooldown": self.circuit.cooldown}
        for state in sql.query("providers.circuit_wait", **names):
            if state.wait > timedelta(0):
                raise self.circuit.refusal(state.wait)
            if not sql.execute("providers.take_trial", **names):
                raise self.circuit.refusal(self.circuit.cooldown)

    def leave(self, began: float, answered: bool | None, reason: str) -> None:
        # The call has been made. Its result matters more than the count.
        with suppress(DatabaseError, InterfaceError):
            drop_broken_connection()
            if answered:
                self.circuit.record_success(began)
            elif answered is not None:
                self.circuit.record_failures(1, reason)


def _in_transaction() -> bool:
    with suppress(RuntimeError):
        asyncio.get_running_loop()
        return False  # Django allows none there.
    return django_internals.transaction_depth(connections[DEFAULT_DB_ALIAS]) > 0
