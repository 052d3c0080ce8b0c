"""One running shop, shared by the end-to-end tests."""

from contextlib import contextmanager
from uuid import uuid4

import pytest
from django.conf import global_settings
from django.db import connection

from bookstore.sandbox.environment import NO_OUTSIDERS
from bookstore.sandbox.stack import DATABASE, Stack


@pytest.fixture(scope="session")
def running_stack(tmp_path_factory):
    env = NO_OUTSIDERS | {"CHECKOUT_RATE_LIMIT": "0"}
    with Stack(tmp_path_factory.mktemp("stack"), env=env) as stack:
        yield stack


@pytest.fixture
def stack(running_stack, settings, django_db_blocker):
    """The running shop, with the demo books and whatever earlier tests left in it.

    The test's own ORM calls go to that shop's database, so do not ask for `db` as well. Whatever
    the test stops, kills or freezes is brought back afterwards.
    """
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    settings.SECRET_KEY = running_stack.env["SECRET_KEY"]
    settings.SITE_URL = running_stack.url
    with django_db_blocker.unblock(), connected_to(running_stack.postgres):
        yield running_stack
    running_stack.heal()


@contextmanager
def connected_to(postgres):
    connection.close()
    before = dict(connection.settings_dict)
    connection.settings_dict.update(NAME=DATABASE, PORT=postgres.port, PASSWORD=postgres.password)
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict.update(before)


def new_address():
    """An email address that no other test has used."""
    return f"reader-{uuid4().hex[:12]}@example.com"
