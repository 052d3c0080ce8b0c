"""Running `python -m MODULE` as a fork of this process, so that both share the loaded code."""

import gc
import os
import runpy
import signal
import subprocess
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, NoReturn

from django.apps import apps

from bookstore.sandbox.waiting import wait_until

PYTHON = (sys.executable, "-P", "-m")
# What several of the shop's processes would otherwise each import after the fork.
SHARED_MODULES = (
    "celery.apps.beat",
    "celery.apps.worker",
    "celery.bin.celery",
    "celery.concurrency.prefork",
    "celery.worker.consumer",
    "celery.worker.strategy",
    "cffi.cparser",
    "django_celery_results.backends",
    "kombu.transport.redis",
    "ordering.invoicing.pdf",
    "outbox.delivery.batches",
    "outbox.delivery.external.process",
    "outbox.health.alerting.watch",
)


def load_the_shop() -> None:
    """With the settings in this process's environment, which every fork then has too."""
    if apps.ready:
        return
    import_module("bookstore.wsgi")
    app = import_module("bookstore.celery").app
    app.loader.import_default_modules()  # This runs Django's checks too.
    app.finalize()
    for module in SHARED_MODULES:
        import_module(module)
    # The collector writes to each object that it visits, which would copy its page into the fork.
    gc.freeze()


class Fork:
    """As much of `subprocess.Popen` as `Process` uses."""

    def __init__(self, command: Sequence[str], folder: Path, log: BinaryIO) -> None:
        self.returncode: int | None = None
        sys.stdout.flush()
        self.pid = os.fork()
        if not self.pid:
            _run(command[len(PYTHON) :], folder, log)
        # Signals go to its process group, so that must exist first.
        wait_until(lambda: self.poll() is not None or os.getpgid(self.pid) == self.pid)

    def poll(self) -> int | None:
        if self.returncode is None:
            pid, status = os.waitpid(self.pid, os.WNOHANG)
            self.returncode = os.waitstatus_to_exitcode(status) if pid else None
        return self.returncode

    def wait(self, timeout: float = 120) -> int | None:
        try:
            wait_until(lambda: self.poll() is not None, timeout)
        except TimeoutError:
            raise subprocess.TimeoutExpired(str(self.pid), timeout) from None
        return self.returncode


def _run(arguments: Sequence[str], folder: Path, log: BinaryIO) -> NoReturn:
    """Never returns into the parent's code, whose clean-up would stop the whole shop."""
    status = 1
    try:
        _detach(folder, log)
        sys.argv = list(arguments)
        runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)
        status = 0
    except SystemExit as asked:
        status = asked.code if isinstance(asked.code, int) else int(asked.code is not None)
    except BaseException:
        traceback.print_exc()
    finally:
        try:
            import_module("bookstore.tracing").flush()  # in place of the exit hooks
            sys.stdout.flush()
        finally:
            os._exit(status)


def _detach(folder: Path, log: BinaryIO) -> None:
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGCHLD):
        signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.setsid()
    os.chdir(folder)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(log.fileno(), 1)
    os.dup2(log.fileno(), 2)
    # Among them are the folder's lock and the tethers' pipes, which must close with the parent.
    os.closerange(3, os.sysconf("SC_OPEN_MAX"))
