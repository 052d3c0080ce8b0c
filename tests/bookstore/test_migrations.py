"""Renamed models and fields, on a database of the first release."""

from io import StringIO

import pytest
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import Permission, User
from django.core.management import call_command
from django.db import connection

from ordering.catalog import browse

pytestmark = pytest.mark.django_db

RENAMES = ("backoffice", "orders", "shop")


@pytest.mark.parametrize("app", RENAMES)
def test_a_rename_touches_no_table_that_older_processes_use(app):
    sql = call_command("sqlmigrate", app, "0002", stdout=StringIO())
    assert "ALTER" not in sql


def test_permissions_and_log_entries_follow_a_renamed_model():
    for app in RENAMES:
        call_command("migrate", app, "0001", verbosity=0)
    refund = Permission.objects.get(content_type__model="duty", codename="refund")
    view = Permission.objects.get(content_type__model="tally", codename="view_tally")
    user = User.objects.create(username="ida")
    user.user_permissions.add(refund, view)
    LogEntry.objects.create(user=user, content_type=view.content_type, action_flag=CHANGE)
    connection.check_constraints()  # as the commit would, before an index can be made

    call_command("migrate", verbosity=0)

    assert user.get_all_permissions() == {"backoffice.refund", "orders.view_ratelimitcounter"}
    assert Permission.objects.filter(codename="refund").get() == refund
    assert LogEntry.objects.get().content_type.model == "ratelimitcounter"


def test_stored_categories_keep_their_links_and_books_of_one_isbn_are_listed_once():
    call_command("migrate", "catalog", "0001", verbosity=0)
    books = {"A": ("1", "Fiction>Crime"), "B": ("1", ""), "C": ("", "Gifts, misc; Maps")}
    with connection.cursor() as cursor:
        cursor.executemany(
            "INSERT INTO catalog_book (sku, isbn, category, title, authors, publisher, description,"
            " stock, sort_title) VALUES (%s, %s, %s, 'T', '', '', '', 0, 't')",
            [(sku, *values) for sku, values in books.items()],
        )

    call_command("migrate", verbosity=0)

    links = {"": "AC", "Fiction": "A", "Fiction>Crime": "A", "Gifts, misc; Maps": "C", "Maps": "C"}
    for link, skus in links.items():
        assert "".join(book.sku for book in browse.browse(category=link)) == skus
