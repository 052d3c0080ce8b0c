"""The one alert that cannot be kept in PostgreSQL: that PostgreSQL can save nothing.

The watchers agree on who sends it through a note left in the broker. If the broker is down as
well, each of them sends it, since twice is better than never.
"""

import logging
import threading
import time
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from celery import Celery

from outbox.conf import options
from outbox.delivery.broker import connect
from outbox.health import database
from outbox.health.alerting import alerts, channels

logger = logging.getLogger("outbox")

NOTES = "outbox-database-outage"


class Note(NamedTuple):
    summary: str
    began: float

    def adopt(self, told: list[str]) -> None:
        alerts.adopt(self.summary, told, timedelta(seconds=time.time() - self.began))


class Outage:
    """What one watcher knows of the present outage."""

    def __init__(self, app: Celery) -> None:
        self.app = app
        # The outage, if it has lasted. Whether it falls to this watcher to tell, and who was told.
        self.note: Note | None = None
        self.mine = False
        self.told: list[str] = []

    def announce_if_it_lasts(self, stop: threading.Event) -> None:
        began = time.monotonic()
        while problem := database.outage():
            if (lasted := time.monotonic() - began) >= options().SILENCE:
                break
            if stop.wait(options().SILENCE / 10):
                return
        else:
            return
        problem = database.translated(problem)
        if not self.mine:
            note = self.note or Note(problem.summary, time.time() - lasted)
            if not self._leave(note):
                self.note = None
                return
            self.note, self.mine = note, True
        for channel in channels.configured():
            if channel not in self.told and channels.announce(channel, [problem]):
                self.told.append(channel)
        if not self.told:
            # Whoever next finds the outage tries again, which may be a watcher that can send.
            self.mine = False
            self._take_notes()

    def record_as_alert(self) -> None:
        """Once PostgreSQL is back, make an ordinary alert of what this watcher had to send."""
        if self.note:
            self.note.adopt(self.told)
            self.note, self.mine, self.told = None, False, []

    def collect_notes(self) -> None:
        """Do the same for a sender that has since gone."""
        for note in self._take_notes():
            note.adopt(channels.configured())

    def _leave(self, note: Note) -> bool:
        """Returns false if another watcher has been there first."""
        try:
            with connect(self.app) as broker, broker.SimpleQueue(NOTES, no_ack=True) as notes:
                # Not qsize(), which raises on Redis when the queue is empty.
                if notes.queue.queue_declare().message_count:
                    return False
                notes.put(list(note), retry=False)
                # Another came at the same moment. If both step back, the next round decides.
                if notes.queue.queue_declare().message_count > 1:
                    notes.get_nowait()
                    return False
        except Exception as error:  # Each transport has error classes of its own.
            logger.warning("Neither PostgreSQL nor the broker answers: %r", error)
        return True

    def _take_notes(self) -> list[Note]:
        """What the broker does not give now is taken at the next check."""
        found = []
        with (
            suppress(Exception),
            connect(self.app) as broker,
            broker.SimpleQueue(NOTES, no_ack=True) as notes,
        ):
            while True:  # Until it raises that it is empty.
                found.append(Note(*notes.get_nowait().payload))
        return found
