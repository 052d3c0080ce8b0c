import redis as redis_client
from django.contrib.auth.models import User
from django.core.mail import send_mail
from django.db import connection

from bookstore.sandbox.servers import Postgres, Redis


def test_the_test_database_is_postgresql(db):
    assert connection.vendor == "postgresql"
    assert not User.objects.exists()


def test_postgres_keeps_its_data_through_a_kill_in_a_private_folder(tmp_path):
    tmp_path.chmod(0o700)
    with Postgres(tmp_path) as server:
        server.create_database("shop")
        held = server.connect("shop")
        held.execute("CREATE TABLE kept AS SELECT 42 AS answer")
        server.restart()
        with held, server.connect("shop") as again:
            assert again.execute("SELECT answer FROM kept").fetchall() == [(42,)]


def test_a_restart_wipes_redis(tmp_path):
    with Redis(tmp_path) as server:
        redis_client.from_url(server.url()).set("key", "value")
        server.restart()
        assert redis_client.from_url(server.url()).keys() == []


def test_the_inbox_lists_mail_to_one_address_oldest_first(inbox):
    for subject, to in [("1", "a@example.com"), ("2", "ba@example.com"), ("3", "a@example.com")]:
        send_mail(subject, f"Body {subject}", None, [to])
    emails = inbox.emails(to="a@example.com")
    assert [(email.subject, email.text.strip()) for email in emails] == [
        ("1", "Body 1"),
        ("3", "Body 3"),
    ]
