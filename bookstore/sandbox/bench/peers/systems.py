"""How each queue is set up and run. Each has two processes that run handlers."""

from dataclasses import dataclass, field

from bookstore.sandbox.bench.peers.lab.work import CALLS_IN_FLIGHT
from bookstore.sandbox.bench.peers.table import OURS

LAB = f"{__package__}.lab"
CELERY_WORKER = "celery -q -A {module} worker --without-gossip --without-mingle --without-heartbeat"
RELAY_AND_BEAT = ["django outbox_relay", "celery -q -A {module} beat"]


@dataclass(frozen=True)
class System:
    module: str
    # For each kind of work that it does, the arguments of `python -m` for each process.
    workers: dict[str, list[str]]
    apps: str = ""
    set_up: list[str] = field(default_factory=list)
    # A backlog of calls that lasts it some seconds.
    calls: int = 40_000


SYSTEMS = {
    OURS: System(
        f"{LAB}.with_outbox",
        dict.fromkeys(["write", "call", "forward"], [f"{CELERY_WORKER} -c 2", *RELAY_AND_BEAT]),
        apps="outbox",
    ),
    "django-reliable-outbox": System(
        f"{LAB}.with_reliable_outbox",
        {
            "write": 2 * ["django outbox_worker --concurrency 2"],
            # Each call holds a connection, and PostgreSQL allows 100.
            "call": 2 * ["django outbox_worker --concurrency 45 --no-notify --batch-size 1"],
        },
        apps="reliable_outbox",
        calls=3000,
    ),
    "pgqueuer": System(
        f"{LAB}.with_pgqueuer",
        {"write": 2 * ["{module}"], "call": 2 * ["{module}"]},
        set_up=["pgqueuer --pg-dsn {database} install", "pgqueuer --pg-dsn {database} autovac"],
    ),
    "celery": System(
        f"{LAB}.with_celery",
        {
            "write": [f"{CELERY_WORKER} -c 2"],
            "call": 2 * [f"{CELERY_WORKER} -P gevent -c {CALLS_IN_FLIGHT}"],
        },
        calls=8000,
    ),
    "django-outbox-pattern": System(
        f"{LAB}.with_outbox_pattern",
        {"forward": 2 * ["django publish"]},
        apps="django_outbox_pattern",
    ),
}
