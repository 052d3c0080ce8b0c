"""A Django project with nothing in it but the outbox and some badly behaved consumers."""

import os

import environ

SECRET_KEY = "tests"
INSTALLED_APPS = ["outbox", "tests.outbox.faults.site"]
DATABASES = {"default": environ.Env.db_url_config(os.environ["DATABASE_URL"])}
CELERY_BROKER_URL = os.environ["CELERY_BROKER_URL"]
CELERY_OUTBOX_APP = "tests.outbox.faults.site.tasks.app"
OUTBOX = {"LEASE": 3, "TICK": float(os.environ.get("TICK", 1))}
