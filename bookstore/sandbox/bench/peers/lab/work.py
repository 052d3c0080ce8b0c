"""What the handlers do."""

import asyncio
import time

from django.apps import apps
from django.db import connection, transaction

# In each of two worker processes.
CALLS_IN_FLIGHT = 1000
# As if for a provider's answer.
WAIT = 0.1


def write(n: int, sent: float) -> None:
    # Celery imports this module before Django is set up.
    apps.get_app_config("lab").get_model("Effect")._default_manager.create(
        n=n, sent=sent, done=time.time()
    )


def write_once(n: int, sent: float) -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("INSERT INTO lab_handled VALUES (%s) ON CONFLICT DO NOTHING", [n])
        if cursor.rowcount:
            write(n, sent)


def call(n: int) -> None:
    time.sleep(WAIT)
    _note_call(n)


async def call_async(n: int) -> None:
    await asyncio.sleep(WAIT)
    _note_call(n)


def _note_call(n: int) -> None:
    with open("calls", "a") as log:
        log.write(f"{n} {time.time()}\n")
