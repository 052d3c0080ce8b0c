"""Loopback servers that play a difficult mail server, Twilio and partners."""

from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller

from bookstore.sandbox.processes import free_port
from bookstore.sandbox.servers.receiver import Receiver
from notifications.email import smtp


@pytest.fixture(autouse=True)
def _no_smtp_connection_from_another_test():
    smtp.disconnect()


class MailServer:
    """Takes all mail, unless `replies` has an answer for "MAIL", "DATA" or a recipient."""

    def __init__(self):
        self.port = free_port()
        self.replies, self.emails, self.peers = {}, [], set()

    def start(self):
        self.controller = Controller(self, "127.0.0.1", self.port, ready_timeout=30)
        self.controller.start()

    def stop(self):
        self.controller.stop()

    async def handle_MAIL(self, server, session, envelope, address, options):
        if "MAIL" not in self.replies:
            envelope.mail_from = address
        return self.replies.get("MAIL", "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.replies:
            envelope.rcpt_tos.append(address)
        return self.replies.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        if "DATA" not in self.replies:
            self.emails.append(message_from_bytes(envelope.content, policy=policy.default))
            self.peers.add(session.peer)
        return self.replies.get("DATA", "250 OK")


@pytest.fixture
def mail_server(settings):
    server = MailServer()
    server.start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_PORT = server.port
    yield server
    smtp.disconnect()
    server.stop()


@pytest.fixture
def new_receiver():
    receivers = []

    def start():
        receivers.append(Receiver())
        return receivers[-1]

    yield start
    for receiver in receivers:
        receiver.close()
