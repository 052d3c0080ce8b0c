"""The virtual environment in which the shop and its peers run."""

import subprocess
import sys
from pathlib import Path

import bookstore
from bookstore.sandbox.processes import SandboxError
from bookstore.sandbox.servers.programs import cache, program

CHECKOUT = Path(bookstore.__file__).parent.parent
REQUIREMENTS = [
    CHECKOUT / "requirements.txt",
    CHECKOUT / "requirements-sandbox.txt",
    Path(__file__).with_name("requirements.txt"),
]


def python_with_peers() -> Path:
    """It is the Python of the production image. One of the peers does not run on 3.11."""
    if not all(file.exists() for file in REQUIREMENTS):
        raise SandboxError("This needs the lock files. In a clone, run: ./dev bench peers")
    venv = cache() / "peers"
    python, installed = venv / "bin" / "python", venv / ".installed"
    wanted = "".join(file.read_text() for file in REQUIREMENTS)
    if not installed.exists() or installed.read_text() != wanted:
        print(f"Installing the peers into {venv} ...", file=sys.stderr)
        _run(program("python", "python"), "-m", "venv", "--clear", venv)
        _run(python, "-m", "pip", "install", "-qq", *(f"-r{file}" for file in REQUIREMENTS))
        installed.write_text(wanted)
    return python


def _run(*command: str | Path) -> None:
    if subprocess.call(command, stdout=sys.stderr):
        raise SandboxError("The peers could not be installed; the cause is above.")
