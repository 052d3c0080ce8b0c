import environ

env = environ.Env()

SECRET_KEY = "an example, with no web pages"
INSTALLED_APPS = ["outbox", "members", "points"]
DATABASES = {"default": env.db("DATABASE_URL")}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL = env("CELERY_BROKER_URL")
CELERY_OUTBOX_APP = "club.celery.app"
