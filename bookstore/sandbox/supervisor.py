"""Keeps a stack's processes running.

The tests and the drill must freeze and kill whole process trees, and nothing may outlive a killed
`up`. supervisord does neither, so it would be a second mechanism beside this one.
"""

import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import NoReturn

import psutil

from bookstore.sandbox.processes import Process

# The least time between two restarts of a process, so that one which cannot start does not spin.
RESTART_SECONDS = 1


def supervise(processes: list[Process], after_each_look: Callable[[], None]) -> NoReturn:
    """Restart whatever dies, until an exception such as KeyboardInterrupt ends it."""
    changes: SimpleQueue[int] = SimpleQueue()  # the one queue that a signal handler may put to
    signal.signal(signal.SIGCHLD, lambda number, frame: changes.put(number))
    watches = [Watch(process) for process in processes]
    while True:
        for watch in watches:
            watch.share_freeze()
            watch.restart_if_dead()
        after_each_look()
        with suppress(Empty):
            changes.get(timeout=0.5)


class Watch:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.next_restart = 0.0
        self.frozen: list[psutil.Process] = []

    def restart_if_dead(self) -> None:
        if self.process.died:
            print(f"{self.process.name} died; restarting. See {self.process.log}", file=sys.stderr)
            self.process.kill()  # its orphans
        if not self.process.alive and time.monotonic() >= self.next_restart:
            self.next_restart = time.monotonic() + RESTART_SECONDS
            self.process.spawn()

    def share_freeze(self) -> None:
        """Make SIGSTOP and SIGCONT to a listed pid reach the children, which do the work."""
        parent = psutil.Process(self.process.pid) if self.process.alive else None
        stopped = parent is not None and parent.status() == psutil.STATUS_STOPPED
        if stopped and not self.frozen:
            self.frozen = self.process.family()[1:]
            self._tell_children(signal.SIGSTOP)
        elif not stopped and self.frozen:
            self._tell_children(signal.SIGCONT)
            self.frozen = []

    def _tell_children(self, number: signal.Signals) -> None:
        for child in self.frozen:
            with suppress(psutil.NoSuchProcess):
                child.send_signal(number)
