"""Staff with chosen permissions, and a chat server that takes alerts."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

import pytest
from django.contrib.auth.models import Permission, User
from django.test import Client


def operator(*, without=()):
    """A logged-in client, named `.name`, with every outbox permission but those given."""
    user = User.objects.create_user(f"operator-{uuid4().hex[:6]}", is_staff=True)
    allowed = Permission.objects.filter(content_type__app_label="outbox")
    user.user_permissions.set(allowed.exclude(codename__in=without))
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    client.name = user.username
    return client


@pytest.fixture
def chat():
    """Takes Slack-style posts at `.url` into `.texts`, for as long as `.status` is 200."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if server.status == 200:
                server.texts.append(body["text"])
            self.send_response(server.status)
            self.end_headers()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.texts, server.status = f"http://127.0.0.1:{server.server_port}/", [], 200
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
