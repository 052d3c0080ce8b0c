"""Housekeeping that Celery beat runs."""

from celery import shared_task

from ordering.catalog.browse import storing


@shared_task(name="catalogue.store_lists", ignore_result=False)
def store_lists() -> dict[str, int]:
    return {"renewed": int(storing.store_lists())}
