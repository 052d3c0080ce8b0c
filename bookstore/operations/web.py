"""The web processes' heartbeat, so that the operator is told when none can serve a page."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import suppress

from django.db import Error, connection
from django.utils.translation import gettext as _

from outbox.conf import options
from outbox.health import Problem, processes
from outbox.health.wording import span


def keep_heartbeat(request_threads: Executor) -> None:
    """It waits its turn among the requests, so it also stops when all their threads are stuck."""

    def keep() -> None:
        with suppress(RuntimeError):  # The threads have been shut down.
            while True:
                request_threads.submit(_leave_heartbeat).result()
                time.sleep(options().SILENCE / 6)

    threading.Thread(target=keep, name="heartbeat", daemon=True).start()


def _leave_heartbeat() -> None:
    try:
        processes.leave_heartbeat("web")
    except Error:  # The database's own check reports this.
        connection.close()


def problems() -> Iterator[Problem]:
    if (age := processes.heartbeats().get("web")) and processes.is_silent(age):
        yield Problem(
            "web",
            _("No web process has been able to serve a page for %(time)s.") % {"time": span(age)},
            _(
                "Buyers cannot reach the shop. Read the log of `web`, and start or restart it. If "
                "another server than the shop's gunicorn has taken over, run `manage.py "
                "outbox_status --forget web`."
            ),
            caused_by=("database",),
        )
