"""The commands of docs/backup.md."""

import subprocess

from psycopg import sql

from bookstore.sandbox.processes import stop_all
from bookstore.sandbox.servers.programs import program
from bookstore.sandbox.stack import DATABASE
from tests.support.stack import buy, emails_to, new_address

TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
SEQUENCES = "SELECT sequencename, last_value FROM pg_sequences ORDER BY 1"
INDEXES = "SELECT indexname FROM pg_indexes WHERE schemaname = 'public' ORDER BY 1"


def contents(stack):
    rows = sql.SQL("SELECT row::text FROM {} row ORDER BY 1")
    tables = {name: stack.sql(rows.format(sql.Identifier(name))) for (name,) in stack.sql(TABLES)}
    return tables, stack.sql(SEQUENCES), stack.sql(INDEXES)


def test_a_restored_shop_equals_the_original_and_finishes_its_work(stack, tmp_path):
    address, dump = new_address(), tmp_path / "bookstore.dump"
    stack.worker.stop()
    order = buy(stack, email=address, token="pm_card_visa").json()
    stop_all(stack.services)
    original = contents(stack)
    assert original[0]["orders_order"] and original[0]["outbox_delivery"]

    url = stack.postgres.url
    subprocess.run([program("pg_dump"), "-Fc", "-f", dump, url(DATABASE)], check=True)
    dropdb = [program("dropdb"), "--maintenance-db", url(), "--force", DATABASE]
    subprocess.run(dropdb, check=True)
    restore = [program("pg_restore"), "--create", "--exit-on-error", "-d", url(), dump]
    subprocess.run(restore, check=True)
    assert contents(stack) == original

    stack.broker.restart()
    stack.heal()
    assert order["number"] in emails_to(stack, address)[0].subject
    with stack.web.client() as client:
        assert client.get(order["url"]).json()["status"] == "confirmed"
    assert buy(stack).status_code == 201
