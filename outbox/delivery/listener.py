"""The relay as a process of its own, woken by each commit that publishes."""

import logging
import threading
import time

from celery import Celery
from django.db import DatabaseError, InterfaceError, connection, reset_queries

from outbox import sql
from outbox.conf import options
from outbox.consumers import consumers
from outbox.delivery.broker import Sender
from outbox.delivery.relay import relay, sweep

logger = logging.getLogger("outbox")


def listen(app: Celery, stop: threading.Event) -> None:
    """Relay until told to stop, whatever happens to PostgreSQL or the broker."""
    while not stop.is_set():
        try:
            _listen_until_error(app, stop)
        except (DatabaseError, InterfaceError) as error:
            logger.warning("The relay lost PostgreSQL: %s", error)
            connection.close()
            stop.wait(options().TICK)


def _listen_until_error(app: Celery, stop: threading.Event) -> None:
    # Through a transaction-mode pooler this hears nothing, and the sweeps do all the work.
    sql.execute("session.listen")
    listening = connection.connection
    lingering = {name for name, consumer in consumers.items() if consumer.linger}
    next_sweep = 0.0
    while not stop.is_set():
        if (wait := next_sweep - time.monotonic()) <= 0:
            next_sweep = time.monotonic() + options().TICK
            reset_queries()
            sweep(Sender(app), name="relay")
            continue
        with connection.wrap_database_errors:
            notices = list(listening.notifies(timeout=wait, stop_after=1))
        named = {name for notice in notices for name in notice.payload.split()}
        relay(Sender(app), named - lingering)
