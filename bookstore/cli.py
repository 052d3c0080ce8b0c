"""The `bookstore` command: the local shop, and Django's commands against it."""

import os
import sys
from pathlib import Path

from bookstore.sandbox.local import LocalShop
from bookstore.sandbox.processes import SandboxError


def main() -> None:
    shop = LocalShop(Path(os.environ.get("BOOKSTORE_DIR") or ".local"))
    try:
        shop.manage(sys.argv[1:])
    except SandboxError as error:
        sys.exit(str(error))
