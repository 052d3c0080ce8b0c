"""python -m bookstore.sandbox.bench.peers PART...: run by `bench peers`, in the peers' Python."""

import sys

import django
from django.utils.module_loading import import_string

from bookstore.sandbox.bench.peers import PARTS, table

if __name__ == "__main__":
    django.setup()
    rows = []
    for part in sys.argv[1:]:
        print(f"Measuring {part} ...", file=sys.stderr)
        rows += import_string(f"{__package__}.{PARTS[part]}")()
    print(table.render(rows))
