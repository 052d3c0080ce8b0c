"""The whole shop as processes on loopback. `up`, the tests, the drill and the benchmarks use it."""

import json
import os
import secrets
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import httpx
from psycopg.abc import QueryNoTemplate as Query

from bookstore.sandbox.environment import PLACEHOLDERS
from bookstore.sandbox.forking import PYTHON, load_the_shop
from bookstore.sandbox.processes import HOST, Process, SandboxError, free_port, start_all, stop_all
from bookstore.sandbox.provider import DEFAULT
from bookstore.sandbox.servers import Mailpit, Postgres, RabbitMQ, Redis

DATABASE = "bookstore"
POOLS = ("database", "payments", "external")
# Commands run from another terminal must read prices, dates and payments as the shop does.
SHARED_VARIABLES = ("CURRENCY", "TIME_ZONE", "CARD_PROVIDER")


class Server(Process):
    """A process that speaks HTTP."""

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    def client(self, timeout: float = 30) -> httpx.Client:
        return httpx.Client(base_url=self.url, timeout=timeout, trust_env=False, verify=False)


class Workers(Process):
    """Every pool's Celery worker, under one parent. See `pools`."""

    def __init__(self, folder: Path, env: Mapping[str, str]) -> None:
        super().__init__("worker", [*PYTHON, "bookstore.sandbox.pools", *POOLS], folder, env=env)
        self._pid_files = {pool: folder / f"worker-{pool}.pid" for pool in POOLS}

    def pools(self) -> dict[str, int]:
        """The pid of each pool that has connected to the broker."""
        pids = {}
        for pool, file in self._pid_files.items():
            with suppress(FileNotFoundError, ValueError):  # not written yet
                pids[pool] = int(file.read_text())
        return pids

    def prepare(self) -> None:
        for file in self._pid_files.values():
            file.unlink(missing_ok=True)

    def answers(self) -> bool:
        return len(self.pools()) == len(POOLS)


class Stack:
    """A shop whose data is in `folder`. Each attribute that is a `Process` can be harmed alone."""

    def __init__(
        self,
        folder: Path,
        *,
        port: int = 0,
        demo: bool = True,
        env: Mapping[str, str] | None = None,
        broker: type[Redis | RabbitMQ] = Redis,
    ) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder = folder = folder.resolve()
        self.demo = demo
        port, payments_port = port or free_port(), free_port()
        self.url = f"http://{HOST}:{port}"
        self.postgres = Postgres(folder)
        self.broker = broker(folder)
        self.mailpit = Mailpit(folder)
        self.env = {
            **PLACEHOLDERS,
            **{name: os.environ[name] for name in SHARED_VARIABLES if name in os.environ},
            **_secrets(folder / "secrets.json"),
            "SITE_URL": self.url,
            "DATABASE_URL": self.postgres.url(DATABASE),
            "CELERY_BROKER_URL": self.broker.url(),
            "EMAIL_URL": self.mailpit.smtp_url,
            "SANDBOX_PAYMENTS_URL": f"http://{HOST}:{payments_port}",
            **(env or {}),
        }
        self.admin = {"username": "admin", "password": self.env["SANDBOX_ADMIN_PASSWORD"]}
        self.provider = self.env.get("CARD_PROVIDER", "").strip().lower() or DEFAULT
        beat = [*PYTHON, "celery", "--quiet", "--skip-checks", "-A", "bookstore", "beat"]
        self.payments = self.stand_in("payments", self.provider, payments_port)
        self.web = self.web_node("web", port)
        self.worker = Workers(folder, self.env)
        self.beat = Process("beat", beat, folder, env=self.env)
        self.relay = self.command("relay", "outbox_relay", "--skip-checks")
        self.servers: list[Process] = [self.postgres, self.broker, self.mailpit, self.payments]
        self.services: list[Process] = [self.web, self.worker, self.relay, self.beat]
        if _names_a_broker((os.environ | self.env).get("OUTBOX_RECEIVE", "")):
            self.services.append(self.command("receiver", "outbox_receive"))

    def __enter__(self) -> Self:
        try:
            start_all(self.servers)
            self.set_up_database()
            start_all(self.services)
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    @property
    def processes(self) -> list[Process]:
        return [*self.servers, *self.services]

    def share_memory(self) -> None:
        """Load the shop's code here, once, and start its Python processes as forks of this one.

        Only for a process that has no threads and has not read Django's settings.
        """
        os.environ.update(self.env)
        load_the_shop()
        for process in [self.payments, *self.services]:
            process.forked = True

    def set_up_database(self) -> None:
        self.postgres.create_database(DATABASE)
        self.manage("set_up_sandbox", *(["--demo"] if self.demo else []))

    def heal(self) -> None:
        """Thaw whatever is frozen and start whatever is down."""
        for process in self.processes:
            process.thaw()
        start_all(self.servers)
        start_all(self.services)

    def stop(self) -> None:
        for process in self.processes:
            process.thaw()
        # The services go first, so that they can finish their work on live servers.
        stop_all(self.services)
        stop_all(self.servers)

    def web_node(self, name: str, port: int = 0, **env: str) -> Server:
        """A web server of this shop, not started yet. Its database sessions go by its name."""
        port = port or free_port()
        command = [*PYTHON, "gunicorn", "-c", "python:bookstore.gunicorn", "-b", f"{HOST}:{port}"]
        env = {**self.env, "PGAPPNAME": name, **env}
        return Server(name, command, self.folder, env=env, port=port)

    def stand_in(self, name: str, provider: str, port: int) -> Server:
        """A card provider that sends its webhooks to this shop, not started yet."""
        command = [
            *(*PYTHON, "bookstore.sandbox.provider", "--provider", provider),
            *("--port", port, "--data", self.folder / "payments"),
            *("--webhook-url", f"{self.url}/api/webhooks/{provider}"),
        ]
        return Server(name, command, self.folder, env=self.env, port=port)

    def command(self, name: str, *arguments: object) -> Process:
        """One of Django's commands as a process of this shop, not started yet."""
        return Process(name, [*PYTHON, "django", *arguments], self.folder, env=self.env)

    def manage(self, *arguments: object) -> str:
        """Run one of Django's commands to its end, and return what it printed."""
        command = [*PYTHON, "django", *map(str, arguments)]
        result = subprocess.run(command, env=os.environ | self.env, capture_output=True, text=True)
        if result.returncode:
            raise SandboxError(f"{arguments[0]} failed:\n{result.stdout}{result.stderr}")
        return result.stdout

    def sql(self, query: Query, *values: object) -> list[tuple[Any, ...]]:
        with self.postgres.connect(DATABASE) as connection:
            cursor = connection.execute(query, values or None)
            return [] if cursor.description is None else cursor.fetchall()

    def describe(self) -> dict[str, Any]:
        """The contents of stack.json."""
        return {
            "web": self.url,
            "mail": self.mailpit.url,
            "payments": self.payments.url,
            "admin": self.admin,
            "env": self.env,
            "pids": {process.name: process.pid for process in self.processes},
            "pools": self.worker.pools(),
        }


def write_private(file: Path, content: object) -> None:
    """Write JSON for the owner's eyes only. A reader never sees half of it."""
    draft = file.with_suffix(".new")
    draft.touch(mode=0o600)
    draft.write_text(json.dumps(content, indent=2))
    draft.replace(file)


def _names_a_broker(sources: str) -> bool:
    try:
        return any("url" in source for source in json.loads(sources).values())
    except (ValueError, TypeError, AttributeError):  # The settings say what is wrong with it.
        return False


def _secrets(file: Path) -> dict[str, str]:
    if not file.exists():
        lengths = {"SECRET_KEY": 32, "METRICS_TOKEN": 16, "SANDBOX_ADMIN_PASSWORD": 8}
        write_private(file, {name: secrets.token_hex(size) for name, size in lengths.items()})
    return dict(json.loads(file.read_text()))
