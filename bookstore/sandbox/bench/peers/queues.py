"""The outbox and other queues. Each gets a new database on the same servers, in turn."""

import json
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import psycopg
from psycopg.abc import QueryNoTemplate as Query

from bookstore.sandbox.bench.bridges import bound_queue
from bookstore.sandbox.bench.peers.scripts import run_module
from bookstore.sandbox.bench.peers.systems import LAB, SYSTEMS, System
from bookstore.sandbox.bench.peers.table import Row
from bookstore.sandbox.forking import PYTHON
from bookstore.sandbox.processes import Process, free_port, start_all
from bookstore.sandbox.servers import Postgres, RabbitMQ, Redis
from bookstore.sandbox.waiting import wait_until

BACKLOG, PACED = 12_000, 500


@dataclass
class Trial:
    """One system at one kind of work."""

    system: System
    kind: str
    folder: Path
    env: dict[str, str]

    def words(self, command: str) -> list[str]:
        return command.format(module=self.system.module, database=self.env["DATABASE_URL"]).split()

    def sql(self, query: Query) -> list[tuple[Any, ...]]:
        with psycopg.connect(self.env["DATABASE_URL"], autocommit=True) as connection:
            cursor = connection.execute(query)
            return cursor.fetchall() if cursor.description else []

    def publish(self, numbers: range, *, per_transaction: int = 1, interval: float = 0) -> float:
        arguments = self.kind, numbers.start, numbers.stop, per_transaction, interval
        return float(run_module(self.env, LAB, *arguments))

    @contextmanager
    def working(self) -> Iterator[None]:
        self.sql("ANALYZE")
        workers = [
            Process(f"worker-{n}", [*PYTHON, *self.words(command)], self.folder, env=self.env)
            for n, command in enumerate(self.system.workers[self.kind])
        ]
        try:
            start_all(workers)
            yield
        except TimeoutError as error:
            raise RuntimeError("\n".join(worker.output(2000) for worker in workers)) from error
        finally:
            for worker in workers:
                worker.kill()

    def require_once_each(self, numbers: list[int], count: int) -> None:
        if sorted(numbers) != list(range(count)):
            seen = f"{len(numbers)} effects of {len(set(numbers))} events"
            raise RuntimeError(f"{self.system.module}: {seen}, where {count} were published.")


def handling() -> list[Row]:
    figures: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for name, trial in _trials("write"):
        took = trial.publish(range(BACKLOG))
        with trial.working():
            _wait_for_rows(trial, BACKLOG)
            trial.publish(range(BACKLOG, BACKLOG + PACED), interval=0.02)
            _wait_for_rows(trial, BACKLOG + PACED)
        rows = trial.sql("SELECT n, sent, done FROM lab_effect ORDER BY n")
        trial.require_once_each([n for n, _, _ in rows], BACKLOG + PACED)
        waits = [(done - sent) * 1e3 for _, sent, done in rows[BACKLOG:]]
        percentiles = statistics.quantiles(waits, n=100, method="inclusive")
        figures["publish", "µs"][name] = took / BACKLOG * 1e6
        figures["drain", "/s"][name] = _rate([done for _, _, done in rows[:BACKLOG]])
        figures["latency, p50", "ms"][name] = percentiles[49]
        figures["latency, p99", "ms"][name] = percentiles[98]
    return [Row(what, unit, each) for (what, unit), each in figures.items()]


def _wait_for_rows(trial: Trial, count: int) -> None:
    def written() -> bool:
        return bool(trial.sql("SELECT count(*) FROM lab_effect")[0][0] >= count)

    wait_until(written, 120, what=f"{count} rows", interval=0.5)


def calls() -> list[Row]:
    return [Row("calls of 100 ms", "/s", {name: _call(trial) for name, trial in _trials("call")})]


def _call(trial: Trial) -> float:
    count, log = trial.system.calls, trial.folder / "calls"
    log.touch()
    trial.publish(range(count), per_transaction=500)
    with trial.working():
        wait_until(lambda: log.read_bytes().count(b"\n") >= count, 120, what="calls", interval=0.5)
    made = [line.split() for line in log.read_text().splitlines()]
    trial.require_once_each([int(n) for n, _ in made], count)
    return _rate([float(at) for _, at in made])


def forwarding() -> list[Row]:
    stomp = free_port()
    with (
        tempfile.TemporaryDirectory(prefix="bookstore-bench-") as folder,
        RabbitMQ(Path(folder), stomp_port=stomp) as rabbitmq,
    ):
        target = {"url": rabbitmq.url(), "exchange": "out", "topic": "lab.forward"}
        env = {"LAB_FORWARD": json.dumps({"rabbitmq": target}), "LAB_STOMP": str(stomp)}
        rates = {name: _forward(trial, rabbitmq) for name, trial in _trials("forward", **env)}
    return [Row("forwarding to RabbitMQ", "/s", rates)]


def _forward(trial: Trial, rabbitmq: RabbitMQ) -> float:
    """By the length of a durable queue, which is read only afterwards."""
    trial.publish(range(BACKLOG), per_transaction=500)
    with bound_queue(rabbitmq.url()) as channel:

        def wait_for(count: int) -> tuple[int, float]:
            def length() -> int:
                found = channel.queue_declare("out", passive=True).method.message_count or 0
                return found if found >= count else 0

            return wait_until(length, 120, what="the queue", interval=0.02), time.perf_counter()

        with trial.working():
            (first, began), (last, ended) = wait_for(BACKLOG // 10), wait_for(BACKLOG)
        queue = channel.consume("out", auto_ack=True)
        numbers = [json.loads(body or "")["n"] for _, _, body in islice(queue, last)]
    trial.require_once_each(numbers, BACKLOG)
    return (last - first) / (ended - began)


def _rate(times: list[float]) -> float:
    """From the first tenth on, so that starting the workers does not count."""
    counted = sorted(times)[len(times) // 10 :]
    return (len(counted) - 1) / (counted[-1] - counted[0])


def _trials(kind: str, **extra: str) -> Iterator[tuple[str, Trial]]:
    with (
        tempfile.TemporaryDirectory(prefix="bookstore-bench-") as folder,
        Postgres(Path(folder)) as postgres,
        Redis(Path(folder)) as redis,
    ):
        for n, (name, system) in enumerate(SYSTEMS.items()):
            if kind not in system.workers:
                continue
            print(f"  {name}", file=sys.stderr)
            env = extra | {
                "DJANGO_SETTINGS_MODULE": f"{LAB}.settings",
                "LAB_SYSTEM": system.module,
                "LAB_APPS": system.apps,
                "DATABASE_URL": postgres.create_database(name),
                "CELERY_BROKER_URL": redis.url(n),
            }
            trial = Trial(system, kind, Path(folder, name), env)
            trial.folder.mkdir()
            for command in "django migrate --run-syncdb", *system.set_up:
                run_module(env, *trial.words(command))
            # Or the last system's writes would be flushed in this one's time.
            trial.sql("CHECKPOINT")
            yield name, trial
