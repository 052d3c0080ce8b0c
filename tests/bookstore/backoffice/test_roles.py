import re
from datetime import timedelta
from uuid import uuid4

import pytest
from axes.models import AccessAttempt
from django.contrib import admin
from django.contrib.auth.models import Group, Permission, User
from django.db.models import F

from bookstore.backoffice.admin.orders.actions import ACTIONS
from ordering.fulfilment import steps
from tests.support.shop import make_book, place_order
from tests.support.staff import PASSWORD, admin_url, logged_in, make_staff, named, order_url

PACKER_SEES = {
    *("index", "login", "logout", "password_change", "password_change_done", "jsi18n"),
    *("document", "accepted_pages"),
    *("login_code", "login_set_up", "second_factor", "language"),
    *("more", "app_list", "view_on_site", "autocomplete", "pack_list", "packing_slips"),
    *("orders_order_changelist", "orders_order_change", "orders_order_history", "order_action"),
    *("catalog_book_changelist", "catalog_book_change", "catalog_book_history"),
}


def test_a_packer_is_refused_every_page_that_is_not_theirs(packer):
    """Walks the admin's URLs, so that a page added later is covered too."""
    order = place_order(make_book(id=1))
    refused, let_in = set(), set()
    for pattern in named(admin.site.get_urls()):
        if pattern.name in PACKER_SEES:
            continue
        row = order.pk if pattern.name.startswith("orders_") else 1
        url = admin_url(pattern.name, *[row] * pattern.pattern.regex.groups)
        for response in (packer.get(url), packer.post(url, {"post": "yes"})):
            # Django looks for a row before it checks who may see its history.
            no_such_row = pattern.name.endswith("_history") and response.status_code == 302
            closed = response.status_code in (403, 405) or no_such_row
            (refused if closed else let_in).add(pattern.name)
    assert let_in == set()
    assert refused >= {"export_orders", "erase_buyer", "outbox_retry", "outbox_timeline", "sales"}


@pytest.mark.parametrize(
    "name", sorted(ACTIONS.keys() - {"pack", "ship", "collect", "track", "note"})
)
def test_a_packer_cannot_take_an_owners_step(packer, name):
    order = steps.collect(place_order())
    form = {"key": uuid4(), "amount": 1, "row": 1}
    assert packer.post(admin_url("order_action", order.pk, name), form).status_code == 403


def test_a_packer_can_look_at_books_but_not_change_them(packer):
    book = make_book()
    url = admin_url("catalog_book_change", book.pk)
    assert "€12.50" in packer.get(url).text
    assert packer.post(url, {"title": "Mine", "sku": book.sku}).status_code == 403
    packer.post(
        admin_url("catalog_book_changelist"), {"action": "hide", "_selected_action": book.pk}
    )
    book.refresh_from_db()
    assert book.listed


def test_a_packer_is_shown_only_links_that_they_can_follow(packer):
    order = place_order()
    for url in (order_url(order), admin_url("index"), admin_url("catalog_book_changelist")):
        for link in set(re.findall(r'href="(/admin/[^"]*)"', packer.get(url).text)):
            assert packer.get(link).status_code == 200, link


def test_a_packer_cannot_learn_the_link_with_which_a_buyer_cancels(packer, owner):
    order = place_order()
    assert order.token in owner.get(order_url(order)).text
    assert order.token not in packer.get(order_url(order)).text
    query = {"token__startswith": order.token[0]}
    assert packer.get(admin_url("orders_order_changelist"), query).status_code == 400


def test_an_owner_has_every_permission(db):
    assert Group.objects.get(name="Owner").permissions.count() == Permission.objects.count()


def test_an_owner_takes_on_a_packer_by_role(owner):
    role = Group.objects.get(name="Packer").pk
    form = {"username": "pat", "password1": PASSWORD, "password2": PASSWORD, "groups": role}
    assert "Tick a role" in owner.post(admin_url("auth_user_add"), {**form, "groups": []}).text
    owner.post(admin_url("auth_user_add"), form)
    edit = admin_url("auth_user_change", User.objects.get(username="pat").pk)
    assert "Tick a role" in owner.post(edit, {"username": "pat", "is_active": "on"}).text
    pat = logged_in(User.objects.get(username="pat"))
    assert [pat.get(admin_url(name)).status_code for name in ("pack_list", "sales")] == [200, 403]


def test_logins_are_throttled_by_address_and_recover_by_themselves(client, db):
    make_staff("olive", "Owner")

    def log_in(password, address="192.0.2.1"):
        form = {"username": "olive", "password": password}
        return client.post(admin_url("login"), form, REMOTE_ADDR=address)

    assert [log_in("wrong").status_code for _ in range(10)] == [200] * 9 + [429]
    locked_out = log_in(PASSWORD)
    assert locked_out.status_code == 429 and "15 minutes" in locked_out.text
    assert log_in(PASSWORD, "192.0.2.2").status_code == 302
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert log_in(PASSWORD).status_code == 302
