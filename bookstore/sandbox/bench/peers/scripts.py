"""Each contender has Django settings of its own, so its code runs in processes of its own."""

import os
import subprocess
from collections.abc import Mapping

from bookstore.sandbox.forking import PYTHON


def run_module(env: Mapping[str, str], *command: object) -> str:
    """Run `python -m` to its end, and return what it printed."""
    words = [*PYTHON, *map(str, command)]
    result = subprocess.run(words, env={**os.environ, **env}, capture_output=True, text=True)
    if result.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{result.stdout}{result.stderr[-4000:]}")
    return result.stdout
