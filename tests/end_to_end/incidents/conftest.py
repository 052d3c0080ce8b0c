"""A shop of its own, which alerts within seconds."""

from pathlib import Path

import pytest

from bookstore.sandbox.environment import NO_OUTSIDERS
from bookstore.sandbox.processes import Process
from bookstore.sandbox.servers.receiver import Receiver
from bookstore.sandbox.stack import DATABASE, Stack
from bookstore.sandbox.waiting import wait_until

# A tmpfs in a user namespace needs no root, and goes with the process that holds it.
MOUNT = "mount -t tmpfs -o size=96m none /mnt && mkdir /mnt/tables && exec sleep infinity"


class WatchedShop(Stack):
    silence = 4
    buyer, operator = "reader@example.com", "operator@example.com"

    def __init__(self, folder):
        self.chat = Receiver()
        env = {
            "DJANGO_SETTINGS_MODULE": "tests.end_to_end.incidents.quick_settings",
            "ALERT_SILENCE": str(self.silence),
            "ALERT_EMAILS": self.operator,
            "ALERT_WEBHOOK_URL": self.chat.url,
            "EMAIL_TIMEOUT": "2",
            "CHECKOUT_RATE_LIMIT": "0",
        }
        super().__init__(folder, env=NO_OUTSIDERS | env)

    def stop(self):
        super().stop()
        self.chat.close()


class ShopOnASmallDisk(WatchedShop):
    def __init__(self, folder):
        super().__init__(folder)
        self.mount = Process("disk", ["unshare", "-Urm", "sh", "-c", MOUNT], self.folder)
        self.mount.options = self.postgres.options  # to run as the same user
        self.servers.append(self.mount)

    @property
    def disk(self):
        return Path(f"/proc/{self.mount.pid}/root/mnt")

    def set_up_database(self):
        wait_until(lambda: not self.mount.alive or (self.disk / "tables").exists())
        assert self.mount.alive, self.mount.output()
        with self.postgres.connect() as server:
            server.execute(f"CREATE TABLESPACE small LOCATION '{self.disk}/tables'")
            server.execute(f"CREATE DATABASE {DATABASE} TABLESPACE small")
        super().set_up_database()

    def stop(self):
        self.servers.remove(self.mount)  # PostgreSQL writes to it as it shuts down.
        super().stop()
        self.mount.stop()


@pytest.fixture(scope="module")
def watched_shop(request, tmp_path_factory):
    kind = ShopOnASmallDisk if request.param else WatchedShop
    with kind(tmp_path_factory.mktemp("watched")) as shop:
        yield shop
