"""The local shop's worker: one Celery worker per pool, forked from a parent that restarts them.

The pools share the parent's loaded code, which saves memory and start-up time, and scripts get one
pid that stands for all the workers.
"""

import gc
import multiprocessing
import os
import signal
import sys
import time
from multiprocessing.process import BaseProcess
from pathlib import Path

import django
from celery.signals import worker_ready
from django.core import checks
from django.core.management import call_command


def serve(pool: str) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    @worker_ready.connect(weak=False)
    def announce(**signal: object) -> None:
        Path(f"worker-{pool}.pid").write_text(str(os.getpid()))

    call_command("outbox_worker", pool)


def main(pools: list[str]) -> None:
    django.setup()
    checks.run_checks()  # imports every view once, as each pool's own check otherwise would
    gc.freeze()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    running: dict[str, BaseProcess] = {}
    try:
        while True:
            for pool in pools:
                if pool not in running or not running[pool].is_alive():
                    child = multiprocessing.get_context("fork").Process(target=serve, args=[pool])
                    child.start()
                    running[pool] = child
            time.sleep(1)
    finally:
        for process in running.values():
            process.terminate()  # a warm shutdown; multiprocessing waits for it at exit


if __name__ == "__main__":
    main(sys.argv[1:])
