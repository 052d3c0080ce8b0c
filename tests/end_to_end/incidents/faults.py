"""Each fault is a context manager that is given the shop, and mends the fault as it exits."""

import os
import signal
import subprocess
from contextlib import contextmanager

from bookstore.sandbox import faults


def killed(name):
    return lambda shop: faults.killed(getattr(shop, name))


def frozen(name):
    return lambda shop: getattr(shop, name).frozen()


def with_setting(name, value):
    return lambda shop: faults.with_setting(shop.postgres, name, value)


def with_two_relays(fault):
    @contextmanager
    def watched_twice(shop):
        with shop.command("second-relay", "outbox_relay"), fault(shop):
            yield

    return watched_twice


def with_beat_alone(fault):
    def watched_by_beat(shop):
        shop.relay.stop()
        shop.sql("DELETE FROM outbox_heartbeat WHERE name = 'relay'")
        return fault(shop)

    return watched_by_beat


def frozen_pool(pool):
    @contextmanager
    def fault(shop):
        pid = shop.worker.pools()[pool]
        os.kill(pid, signal.SIGSTOP)
        yield
        os.kill(pid, signal.SIGCONT)

    return fault


@contextmanager
def read_only_sessions(shop):
    """As after a failover: the sessions stay read-only, although new ones can write."""
    with shop.postgres.connect() as server:
        server.execute("ALTER DATABASE bookstore SET default_transaction_read_only = on")
        server.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'bookstore'"
        )
        try:
            yield
        finally:
            server.execute("ALTER DATABASE bookstore RESET default_transaction_read_only")


@contextmanager
def full_disk(shop):
    filler = shop.disk / "filler"
    try:
        fill = ["cp", "/dev/zero", filler]
        filling = subprocess.run(
            fill, capture_output=True, env={"LC_ALL": "C"}, **shop.mount.options
        )
        assert b"No space left on device" in filling.stderr
        yield
    finally:
        filler.unlink()
