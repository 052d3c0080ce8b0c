"""A Django project with nothing in it but the outbox and some badly behaved consumers."""

import os

import environ

SECRET_KEY = "tests"
INSTALLED_APPS = ["outbox", "tests.outbox.faults.site"]
DATABASES = {"default": environ.Env.db_url_config(os.environ["DATABASE_URL"])}
DATABASES["other"] = DATABASES["default"] | {
    "CONN_MAX_AGE": None,
    "CONN_HEALTH_CHECKS": True,
    "OPTIONS": {"application_name": "other"},
}
CELERY_BROKER_URL = os.environ["CELERY_BROKER_URL"]
# Ordinary settings of a project's own, which must not get in the outbox's way.
CELERY_TASK_SOFT_TIME_LIMIT = 0.8
CELERY_TASK_CREATE_MISSING_QUEUES = False
CELERY_OUTBOX_APP = "tests.outbox.faults.site.tasks.app"
OUTBOX = {"LEASE": 3, "TICK": float(os.environ.get("TICK", 1))}
