"""The two brokers that Celery can use."""

import os
import secrets
from pathlib import Path

from bookstore.sandbox.processes import HOST, Process, free_port
from bookstore.sandbox.servers.programs import program


class Redis(Process):
    """Saves nothing, so every restart wipes it."""

    def __init__(self, folder: Path) -> None:
        port = free_port()
        command = [program("redis-server"), "--bind", HOST, "--port", port, "--save", ""]
        super().__init__("redis", command, folder, port=port)

    def url(self, database: int = 0) -> str:
        return f"redis://{HOST}:{self.port}/{database}"


class RabbitMQ(Process):
    def __init__(self, folder: Path, *, stomp_port: int = 0) -> None:
        port = free_port()
        server = program("rabbitmq-server", "rabbitmq")
        home = folder / "rabbitmq"
        home.mkdir(parents=True, exist_ok=True)
        listeners = f"listeners.tcp.1 = {HOST}:{port}\n"
        if stomp_port:
            listeners += f"stomp.listeners.tcp.1 = {HOST}:{stomp_port}\n"
            (home / "plugins").write_text("[rabbitmq_stomp].")
        (home / "rabbitmq.conf").write_text(listeners)
        # Erlang's port mapper would outlive the broker as a daemon, so it is a process of ours.
        mapper_port = free_port()
        mapper = [server.with_name("epmd"), "-address", HOST, "-port", mapper_port]
        self._mapper = Process("epmd", mapper, folder, port=mapper_port)
        env = {
            "PATH": os.pathsep.join([str(server.parent), *os.get_exec_path()]),
            "HOME": str(home),
            "ERL_EPMD_PORT": str(mapper_port),
            "ERL_EPMD_ADDRESS": HOST,
            "RABBITMQ_NODENAME": f"rabbit-{secrets.token_hex(4)}@localhost",
            "RABBITMQ_DIST_PORT": str(free_port()),
            "RABBITMQ_CONFIG_FILE": str(home / "rabbitmq.conf"),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(home / "plugins"),
            "RABBITMQ_MNESIA_BASE": str(home / "data"),
            "RABBITMQ_LOG_BASE": str(home),
            "RABBITMQ_LOGS": "-",
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": "-kernel inet_dist_use_interface {127,0,0,1}",
        }
        super().__init__("rabbitmq", [server], folder, env=env, port=port)

    def url(self) -> str:
        return f"amqp://guest:guest@{HOST}:{self.port}//"

    def prepare(self) -> None:
        self._mapper.start()

    def kill(self) -> None:
        super().kill()
        self._mapper.kill()
