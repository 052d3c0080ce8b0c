"""Staff who are logged in to the back office."""

import pytest
from django.contrib.auth.models import Group, User
from django.test import Client
from django.urls import URLResolver, reverse

PASSWORD = "a shelf of quiet books"


def make_staff(name, role):
    user = User.objects.create_user(name, password=PASSWORD, is_staff=True)
    user.groups.add(Group.objects.get(name=role))
    return user


def logged_in(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def admin_url(name, *args):
    return reverse(f"admin:{name}", args=args)


def in_turkish(staff):
    staff.post(admin_url("language"), {"language": "tr"})
    return staff


def named(patterns):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from named(pattern.url_patterns)
        elif pattern.name:
            yield pattern


def order_url(order):
    return admin_url("orders_order_change", order.pk)


def step(staff, order, name, /, **form):
    """Take a step, and return the text of the page that follows."""
    return staff.post(admin_url("order_action", order.pk, name), form, follow=True).text


def log_in(page, site, username, password=PASSWORD):
    page.goto(f"{site}/admin/")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("heading", name="Needs attention").wait_for()


@pytest.fixture
def owner(db):
    return logged_in(make_staff("olive", "Owner"))


@pytest.fixture
def packer(db):
    return logged_in(make_staff("pat", "Packer"))
