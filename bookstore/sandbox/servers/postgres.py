"""PostgreSQL, and PgBouncer in front of it."""

import os
import pwd
import secrets
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
import psycopg
from psycopg import sql

from bookstore.sandbox.processes import HOST, Process, SandboxError, free_port
from bookstore.sandbox.servers.programs import program
from bookstore.sandbox.waiting import wait_until


def _unprivileged(*owned: Path) -> dict[str, Any]:
    """Popen's arguments for a program that refuses to run as root, which is given `owned`."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    for path in owned:
        os.chown(path, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _as_seen_from_inside(folder: Path) -> Path:
    """Name a child's working folder so that it needs no access to the parents, such as /root."""
    return Path("/proc/self/cwd") if os.geteuid() == 0 else folder


class Postgres(Process):
    """A cluster in `folder/postgres`. Keyword arguments are server settings."""

    stop_signal = signal.SIGINT  # SIGTERM would wait for every client to leave
    abort_signal = signal.SIGQUIT

    def __init__(self, folder: Path, *, port: int = 0, **settings: object) -> None:
        port = port or free_port()
        self.data = folder / "postgres"
        self._password_file = folder / "postgres.password"
        settings = {"listen_addresses": HOST, "unix_socket_directories": "", **settings}
        command = [program("postgres"), "-D", _as_seen_from_inside(self.data), "-p", port]
        options = [f"--{name}={value}" for name, value in settings.items()]
        super().__init__("postgres", [*command, *options], folder, port=port)
        if not self.data.exists():
            self._create_cluster()
        self.password = self._password_file.read_text()
        self.options = {"cwd": self.data, **_unprivileged()}

    def url(self, database: str = "postgres") -> str:
        return f"postgres://postgres:{self.password}@{HOST}:{self.port}/{database}"

    def connect(self, database: str = "postgres") -> psycopg.Connection[Any]:
        return psycopg.connect(self.url(database), autocommit=True, connect_timeout=5)

    def create_database(self, name: str, template: str = "template1") -> str:
        """Create it unless it exists, and return its URL."""
        create = sql.SQL("CREATE DATABASE {} TEMPLATE {}")
        with self.connect() as connection, suppress(psycopg.errors.DuplicateDatabase):
            connection.execute(create.format(sql.Identifier(name), sql.Identifier(template)))
        return self.url(name)

    def answers(self) -> bool:
        try:
            self.connect().close()
        except psycopg.OperationalError:
            return False
        return True

    def prepare(self) -> None:
        # After a crash the old backends take a moment to leave, and the lock file may name a pid
        # that is a zombie or has been reused. Either would make the new server refuse to start.
        lock = self.data / "postmaster.pid"
        if lock.exists():
            wait_until(lambda: not self._in_use(), what=f"an earlier server to leave {self.data}")
            lock.unlink(missing_ok=True)

    def _in_use(self) -> bool:
        data = str(self.data.resolve())
        return any(
            process.info == {"name": "postgres", "cwd": data}
            for process in psutil.process_iter(["name", "cwd"])
        )

    def standby(self, folder: Path, *, port: int = 0) -> "Postgres":
        """A streaming replica of this running server, not started yet. It is named "standby"."""
        data = folder / "postgres"
        data.mkdir(mode=0o700, parents=True)
        shutil.copy(self._password_file, folder)
        copy = [program("pg_basebackup"), f"-D{_as_seen_from_inside(data)}", "-d", self.url()]
        options = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync"]
        subprocess.run([*map(str, copy), *options], check=True, cwd=data, **_unprivileged(data))
        return Postgres(folder, port=port, cluster_name="standby")

    def configure(self, **settings: str) -> None:
        """Change settings of the running server. Sessions take them up a moment later."""
        with self.connect() as connection:
            for name, value in settings.items():
                change = sql.SQL("ALTER SYSTEM SET {} = {}")
                connection.execute(change.format(sql.Identifier(name), value))
            connection.execute("SELECT pg_reload_conf()")

    def _create_cluster(self) -> None:
        draft = self.data.with_suffix(".new")  # so that an interrupted run leaves no half cluster
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        self._password_file.touch(mode=0o600)
        self._password_file.write_text(secrets.token_hex(16))
        locale = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
        with self._password_file.open() as password:
            result = subprocess.run(
                [
                    *(program("initdb"), "-D", _as_seen_from_inside(draft), f"--locale={locale}"),
                    *("--username=postgres", "--auth=scram-sha-256", "--pwfile=/dev/stdin"),
                ],
                stdin=password,
                capture_output=True,
                text=True,
                cwd=draft,
                **_unprivileged(draft, self._password_file),
            )
        if result.returncode:
            raise SandboxError(f"Could not create a database in {self.data}: {result.stderr}")
        draft.rename(self.data)


class PgBouncer(Process):
    """A transaction-mode pooler. conda-forge has no build of it, so it comes from the system."""

    stop_signal = signal.SIGQUIT  # SIGTERM would wait for every client to leave

    def __init__(self, folder: Path, postgres: Postgres) -> None:
        found = shutil.which("pgbouncer", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))
        if not found:
            raise SandboxError("PgBouncer is not installed. On Debian: apt-get install pgbouncer")
        super().__init__("pgbouncer", [found, "pgbouncer.ini"], folder, port=free_port())
        self.password = postgres.password
        home = folder / "pgbouncer"
        home.mkdir(mode=0o700, exist_ok=True)
        (home / "users").write_text(f'"postgres" "{self.password}"\n')
        (home / "pgbouncer.ini").write_text(
            f"[databases]\n* = host={HOST} port={postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = {HOST}\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "pool_mode = transaction\nauth_type = scram-sha-256\nauth_file = users\n"
        )
        self.options = {"cwd": home, **_unprivileged(home, *home.iterdir())}

    def url(self, database: str = "postgres") -> str:
        return f"postgres://postgres:{self.password}@{HOST}:{self.port}/{database}"
