import signal
import threading
from typing import Any

from django.core.management.base import BaseCommand

from outbox.broker import project_app
from outbox.listener import listen


class Command(BaseCommand):
    help = "Run the relay, woken by each commit, so that delivery does not wait for beat's tick."

    def handle(self, **_: Any) -> None:
        stop = threading.Event()
        for signum in signal.SIGINT, signal.SIGTERM:
            signal.signal(signum, lambda *_: stop.set())
        listen(project_app(), stop)
