from datetime import timedelta

import time_machine
from celery.beat import Scheduler
from django.contrib.auth.models import User
from django.urls import reverse

from bookstore.celery import app
from bookstore.operations.models import HousekeepingRun
from bookstore.sandbox.waiting import wait_until

TASKS = {"outbox.prune", "orders.lapse_holds", "payments.sweep"}
SEND = f"""
from bookstore.celery import app
app.loader.import_default_modules()
for task in {TASKS}:
    app.tasks[task].delay()
"""


def test_runs_on_a_real_worker_are_listed_in_the_admin(stack, client):
    assert set(app.conf.beat_schedule) >= TASKS
    stack.manage("shell", "-c", SEND)
    runs = HousekeepingRun.objects.filter(status="SUCCESS")
    wait_until(lambda: set(runs.values_list("task_name", flat=True)) >= TASKS)

    admin = User.objects.get(username=stack.admin["username"])
    client.force_login(admin, "django.contrib.auth.backends.ModelBackend")
    html = client.get(reverse("admin:operations_housekeepingrun_changelist")).text
    assert all(task in html for task in TASKS) and "lapsed: 0" in html
    assert "outbox.tick" not in html and "outbox.deliver" not in html
    page = reverse("admin:operations_housekeepingrun_change", args=[runs[0].pk])
    assert client.get(page).status_code == 200


def test_beat_has_old_runs_deleted(db):
    assert "celery.backend_cleanup" in Scheduler(app).schedule
    with time_machine.travel(timedelta(days=-8)):
        HousekeepingRun.objects.create(task_id="old")
    HousekeepingRun.objects.create(task_id="new")
    app.tasks["celery.backend_cleanup"]()
    assert [run.task_id for run in HousekeepingRun.objects.all()] == ["new"]
