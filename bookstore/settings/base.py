"""Django, the database, the broker and logging. The defaults are those for production."""

from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

env = environ.Env()


def required(name: str) -> str:
    """Read a variable that has no safe default. Compose passes an unset one as empty."""
    if value := env.ENVIRON.get(name, "").strip():
        return str(value)
    raise ImproperlyConfigured(
        f"Set {name} in the environment (see docs/configuration.md), or run a local shop: ./dev up"
    )


# The local shop and the tests: plain HTTP, and stand-ins for the outside providers.
SANDBOX: bool = env.bool("BOOKSTORE_SANDBOX", default=False)
DEBUG = False

SECRET_KEY = required("SECRET_KEY")
if len(SECRET_KEY) < 50:
    raise ImproperlyConfigured("SECRET_KEY needs 50 characters or more: openssl rand -hex 32")

SITE_URL = required("SITE_URL").rstrip("/")
_site = urlsplit(SITE_URL)
if not _site.hostname or _site.path or (_site.scheme != "https" and not SANDBOX):
    raise ImproperlyConfigured("SITE_URL must look like https://books.example.com")
if SANDBOX and _site.hostname not in ("127.0.0.1", "localhost", "testserver"):
    raise ImproperlyConfigured("Unset BOOKSTORE_SANDBOX: it would let a real shop take test cards.")

# Health checks and metrics scrapers come by the loopback address.
ALLOWED_HOSTS = [_site.hostname, "localhost", "127.0.0.1", *env.list("ALLOWED_HOSTS", default=[])]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = not SANDBOX
SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^metrics$", r"^status$"]
SECURE_HSTS_SECONDS = 0 if SANDBOX else 365 * 24 * 60 * 60
# These two ask for HSTS on every subdomain and in browsers' built-in lists. That can cut off the
# owner's other sites for a year, so it is not the shop's to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# Who may say, in X-Forwarded-For and X-Forwarded-Proto, where a request came from.
TRUSTED_PROXIES: list[str] = env.list(
    "TRUSTED_PROXIES", default=[] if SANDBOX else ["127.0.0.1", "::1"]
)
PROXY_COUNT: int = env.int("PROXY_COUNT", default=1)
if PROXY_COUNT < 1:
    raise ImproperlyConfigured("PROXY_COUNT is at least 1. With no proxy, empty TRUSTED_PROXIES.")
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")

# Each thread of a web process keeps one database connection.
WEB_PROCESSES: int = env.int("WEB_PROCESSES", default=2)
WEB_THREADS: int = env.int("WEB_THREADS", default=8)

INSTALLED_APPS = [
    # Listed before Django's apps, so that their templates take precedence.
    "bookstore.operations",
    "bookstore.backoffice",
    "bookstore.storefront",
    "bookstore.api",
    "bookstore.backups",
    "bookstore.installation",
    "notifications",
    "ordering.shop",
    "ordering.catalog",
    "ordering.pricing",
    "ordering.orders",
    "ordering.payments",
    "ordering.checkout",
    "ordering.fulfilment",
    "ordering.recovery",
    "ordering.shipping",
    "ordering.fraud",
    "ordering.accounting",
    "ordering.invoicing",
    "ordering.legal",
    "ordering.front_page",
    "bookstore.backoffice.apps.BackgroundWorkConfig",  # the outbox
    "bookstore.backoffice.apps.BackofficeAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_celery_results",
    "ninja",
]
if SANDBOX:
    INSTALLED_APPS.append("bookstore.sandbox")

MIDDLEWARE = [
    "bookstore.proxies.client_address_middleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "bookstore.database.limits.middleware",
    "outbox.context.correlation_middleware",
    "bookstore.tracing.request_middleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "bookstore.urls"
WSGI_APPLICATION = "bookstore.wsgi.application"

TEMPLATES: list[dict[str, Any]] = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

# Served straight from the installed apps, so a deployment has no collectstatic step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
# Locally, an edited file shows at once, and no process lists every file as it starts.
WHITENOISE_AUTOREFRESH = SANDBOX

DATABASES = {"default": env.db_url_config(required("DATABASE_URL"))}
DATABASES["default"] |= {
    "ENGINE": "bookstore.database",
    "CONN_MAX_AGE": None,
    "CONN_HEALTH_CHECKS": True,
    # A cursor that outlives its transaction breaks behind a transaction-mode pooler.
    "DISABLE_SERVER_SIDE_CURSORS": True,
    "OPTIONS": {
        "connect_timeout": 5,
        # Notice in half a minute, not in hours, a server that vanished without closing the socket.
        "keepalives_idle": 15,
        "keepalives_interval": 5,
        "tcp_user_timeout": 30_000,
        **DATABASES["default"].get("OPTIONS", {}),
    },
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

TIME_ZONE: str = env.str("TIME_ZONE", default="UTC")

CELERY_BROKER_URL = required("CELERY_BROKER_URL")
CELERY_RESULT_BACKEND = "django-db"
CELERY_TASK_IGNORE_RESULT = True
# A busy worker leaves the next task to the others.
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
# However long the broker is away, wait for it. Without timeouts, a frozen one hangs its caller.
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "socket_timeout": 5,
    "socket_connect_timeout": 5,  # Redis
    "read_timeout": 5,
    "write_timeout": 5,  # RabbitMQ
}
# The default keeps a file, which a container cannot write and a kill can leave unreadable.
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"
CELERY_BEAT_SCHEDULE: dict[str, dict[str, Any]] = {}

CELERY_OUTBOX_APP = "bookstore.celery.app"
# The shop's external handlers need a connection only for a few short queries.
OUTBOX: dict[str, Any] = {"SOURCE": "bookstore", "CONNECTIONS": 2}

LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "bookstore.logs.Formatter"}},
    "filters": {"correlation": {"()": "outbox.context.LogFilter"}},
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": "json",
            "filters": ["correlation"],
        }
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Naming it drops Django's handler that mails tracebacks from inside the failing request.
        "django": {"level": "WARNING"},
        # bookstore.request already has a line for each 4xx.
        "django.request": {"level": "ERROR"},
        "gunicorn.error": {"level": "INFO", "propagate": True},
        **{
            package: {"level": env.str("LOG_LEVEL", default="INFO").upper()}
            for package in ("bookstore", "notifications", "ordering", "outbox")
        },
    },
}
