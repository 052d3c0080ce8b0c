"""Server programs, installed from conda-forge into a cache folder on first use."""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

from bookstore.sandbox.processes import SandboxError

PACKAGES = {
    "servers": ["postgresql 17.*", "redis-server 8.*", "mailpit 1.*"],
    "rabbitmq": ["rabbitmq-server 4.*"],
    "compose": ["docker-compose"],
    "deployment": ["caddy 2.*", "rclone"],
    "python": ["python 3.13.*"],  # Django 6 and one of the benchmark's peers need 3.12 or newer
}


def program(name: str, group: str = "servers") -> Path:
    prefix = cache() / group
    done = prefix / ".installed"
    if not done.exists():
        umask = os.umask(0o022)  # PostgreSQL may be run by another user
        try:
            prefix.parent.mkdir(parents=True, exist_ok=True)
            with prefix.with_suffix(".lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not done.exists():
                    _install(PACKAGES[group], prefix)
                    done.touch()
        except OSError as error:
            raise SandboxError(f"{error}. Set BOOKSTORE_CACHE to another folder.") from error
        finally:
            os.umask(umask)
    return prefix / "bin" / name


def cache() -> Path:
    if chosen := os.environ.get("BOOKSTORE_CACHE"):
        return Path(chosen).resolve()
    # Root runs PostgreSQL as another user, who cannot enter root's home.
    where = platformdirs.site_cache_path if os.geteuid() == 0 else platformdirs.user_cache_path
    return where("bookstore")


def _install(packages: list[str], prefix: Path) -> None:
    """In a process of its own, since the solver leaves threads and much memory behind."""
    names = ", ".join(package.split()[0] for package in packages)
    print(f"Installing {names} from conda-forge into {prefix} ...", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    installer = Path(__file__).with_name("conda.py")
    command = [sys.executable, "-P", str(installer), str(prefix), *packages]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise SandboxError(f"Could not install {names} from conda-forge: {result.stderr.strip()}")
