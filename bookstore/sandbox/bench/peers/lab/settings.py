import environ

env = environ.Env()

LAB_SYSTEM = env("LAB_SYSTEM")
SECRET_KEY = env("SECRET_KEY")
INSTALLED_APPS = [__package__, *env.list("LAB_APPS")]
DATABASES = {"default": env.db() | {"CONN_MAX_AGE": None}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL = env("CELERY_BROKER_URL")
CELERY_OUTBOX_APP = f"{LAB_SYSTEM}.app"
OUTBOX = {"FORWARD": env.json("LAB_FORWARD", {})}
RELIABLE_OUTBOX = {"BATCH_SIZE": 100}
DJANGO_OUTBOX_PATTERN = {"DEFAULT_STOMP_HOST_AND_PORTS": [("127.0.0.1", env.int("LAB_STOMP", 1))]}
