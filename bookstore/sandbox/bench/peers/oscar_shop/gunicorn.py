"""As in `bookstore.gunicorn`. The command gives the shop's numbers of processes and threads."""

import gc

wsgi_app = "django.core.wsgi:get_wsgi_application()"
worker_class = "gthread"
preload_app = True
control_socket_disable = True


def when_ready(server: object) -> None:
    gc.freeze()
