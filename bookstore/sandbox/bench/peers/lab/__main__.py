"""python -m ...lab KIND FIRST END PER_TRANSACTION INTERVAL: publish, and print the seconds."""

import sys
import time
from importlib import import_module
from os import environ

import django
from django.db import transaction


def main(kind: str, numbers: range, per_transaction: int, interval: float) -> float:
    publish = getattr(import_module(environ["LAB_SYSTEM"]), f"publish_{kind}")
    began = time.perf_counter()
    for at in range(0, len(numbers), per_transaction):
        with transaction.atomic():
            for n in numbers[at : at + per_transaction]:
                publish(n)
        if interval:
            time.sleep(interval)
    return time.perf_counter() - began


if __name__ == "__main__":
    django.setup()
    kind, first, end, per_transaction, interval = sys.argv[1:]
    print(main(kind, range(int(first), int(end)), int(per_transaction), float(interval)))
