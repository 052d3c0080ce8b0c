"""The shop with examples/warehouse beside it, and a RabbitMQ between them."""

import json
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bookstore.sandbox.forking import PYTHON
from bookstore.sandbox.processes import Process, SandboxError
from bookstore.sandbox.servers import RabbitMQ, Redis
from bookstore.sandbox.stack import Stack

# In a checkout. An installed shop has the example's package beside its own.
EXAMPLE = Path(__file__).parents[2] / "examples" / "warehouse"
DATABASE = "warehouse"


class StackWithWarehouse(Stack):
    def __init__(
        self, folder: Path, *, env: Mapping[str, str] | None = None, **options: Any
    ) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.rabbitmq = RabbitMQ(folder.resolve())
        url = self.rabbitmq.url()
        topics = ["order.confirmed", "order.copies_arrived"]
        forward = {"exchange": "shop", "topic": topics, "unroutable": "retry"}
        receive = {"exchange": "warehouse", "queue": "shop", "topic": "warehouse.#"}
        bridges = {
            "OUTBOX_FORWARD": json.dumps({"warehouse": {"url": url, **forward}}),
            "OUTBOX_RECEIVE": json.dumps({"warehouse": {"url": url, **receive}}),
        }
        super().__init__(folder, env={**(env or {}), **bridges}, **options)
        assert isinstance(self.broker, Redis)
        self.warehouse_env = {
            "DJANGO_SETTINGS_MODULE": "warehouse.settings",
            "PYTHONPATH": str(EXAMPLE),
            "DATABASE_URL": self.postgres.url(DATABASE),
            "CELERY_BROKER_URL": self.broker.url(database=1),
            "RABBITMQ_URL": url,
        }
        celery = [*PYTHON, "celery", "--quiet", "-A", "warehouse.celery"]
        commands = {
            "warehouse-receiver": [*PYTHON, "django", "outbox_receive"],
            "warehouse-worker": [*celery, "worker", "-c", "2", "--beat", "-s", "warehouse-beat"],
        }
        self.servers.append(self.rabbitmq)
        self.warehouse = [
            Process(name, command, self.folder, env=self.warehouse_env)
            for name, command in commands.items()
        ]
        self.services += self.warehouse

    def share_memory(self) -> None:
        super().share_memory()
        for process in self.warehouse:  # It has other code and other settings.
            process.forked = False

    def set_up_database(self) -> None:
        super().set_up_database()
        self.postgres.create_database(DATABASE)
        command, env = [*PYTHON, "django", "migrate"], self.warehouse_env
        result = subprocess.run(command, env=os.environ | env, capture_output=True, text=True)
        if result.returncode:
            raise SandboxError(f"The warehouse's migrate failed:\n{result.stderr}")
