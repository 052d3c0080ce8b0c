"""For each fault, one alert names the cause, no page says all is well, and an all-clear follows."""

import json
import time
from contextlib import suppress
from html import unescape

import httpx
import pytest

from bookstore.sandbox.processes import SandboxError
from bookstore.sandbox.waiting import wait_until
from tests.end_to_end.incidents import faults
from tests.end_to_end.incidents.faults import frozen, frozen_pool, killed, with_setting
from tests.support.stack import buy

WORKERS = "workers", "The workers of the database, external and payments pools do not answer."
BEAT = "beat", "No tick from beat"
RELAY = "relay", "The relay has been silent"
WEB = "web", "No web process"
BROKER = "broker", "The broker does not answer."
SILENT = "database", "PostgreSQL does not answer."
READ_ONLY = "database", "PostgreSQL is read-only."
PAYMENTS = "provider", "Calls to stripe are failing"

# Each fault, with the kind and the words of the incident that it must be told as.
IN_CI = {
    "workers killed": (killed("worker"), *WORKERS),
    "relay frozen": (frozen("relay"), *RELAY),
    "web killed": (killed("web"), *WEB),
    "mail hanging": (frozen("mailpit"), "provider", "Calls to smtp are failing"),
    "postgres frozen": (frozen("postgres"), *SILENT),
    "postgres read-only": (with_setting("default_transaction_read_only", "on"), *READ_ONLY),
}
EXTRA = {
    # It needs a user namespace, which many CI machines refuse.
    "postgres full": (faults.full_disk, "database", "PostgreSQL's disk is full."),
    "workers frozen": (frozen("worker"), *WORKERS),
    "idle pool frozen": (frozen_pool("payments"), "pool", "No worker of the payments pool"),
    "database pool frozen": (frozen_pool("database"), "pool", "No worker of the database pool"),
    "beat killed": (killed("beat"), *BEAT),
    "beat frozen": (frozen("beat"), *BEAT),
    "relay killed": (killed("relay"), *RELAY),
    "web frozen": (frozen("web"), *WEB),
    "broker killed": (killed("broker"), *BROKER),
    "broker frozen": (frozen("broker"), *BROKER),
    "mail refusing connections": (killed("mailpit"), "provider", "ConnectionRefusedError"),
    "mail refusing everything": (lambda shop: shop.mailpit.refusing(), "provider", "answered 554"),
    "provider killed": (killed("payments"), *PAYMENTS),
    "provider frozen": (frozen("payments"), *PAYMENTS),
    "postgres killed": (killed("postgres"), *SILENT),
    "postgres killed, two relays": (faults.with_two_relays(killed("postgres")), *SILENT),
    "postgres killed, beat alone": (faults.with_beat_alone(killed("postgres")), *SILENT),
    "postgres frozen, beat alone": (faults.with_beat_alone(frozen("postgres")), *SILENT),
    "postgres sessions read-only": (faults.read_only_sessions, *READ_ONLY),
    "postgres without its standby": (
        with_setting("synchronous_standby_names", "gone"),
        "database",
        "PostgreSQL is waiting for its synchronous standby.",
    ),
}
ROWS = [
    pytest.param(row[0] is faults.full_disk, name, *row, id=name, marks=mark)
    for rows, mark in [(IN_CI, pytest.mark.slow), (EXTRA, pytest.mark.extra)]
    for name, row in rows.items()
]
REASSURANCES = ["All is well", "No check is failing", "Nothing is held up", "Nothing needs you"]
# For an endpoint, whatever is down. A frozen PostgreSQL takes 3 s of it.
FEW_SECONDS = 12
PATIENCE = 150


@pytest.fixture
def shop(watched_shop):
    watched_shop.heal()
    wait_until_well(watched_shop)
    watched_shop.chat.calls.clear()
    watched_shop.mailpit.clear()
    return watched_shop


@pytest.fixture(scope="module")
def staff(watched_shop):
    with watched_shop.web.client() as client:
        client.get("/admin/login/")
        login = watched_shop.admin | {"csrfmiddlewaretoken": client.cookies["csrftoken"]}
        assert client.post("/admin/login/", data=login).status_code == 302
        yield client


def ask(shop, path):
    with shop.web.client(FEW_SECONDS) as client:
        return client.get(path, headers={"Authorization": f"Bearer {shop.env['METRICS_TOKEN']}"})


def wait_until_well(shop):
    def well():
        with suppress(httpx.TransportError):
            return ask(shop, "/status").is_success and not shop.sql("SELECT FROM outbox_alert")

    wait_until(well, PATIENCE, what="the shop to be well")


def posts(shop):
    return [json.loads(call.body)["text"] for call in shop.chat.calls]


@pytest.mark.parametrize(
    ("watched_shop", "name", "fault", "kind", "words"),
    ROWS,
    indirect=["watched_shop"],
    scope="module",
)
def test_a_fault_is_told_once_and_truly(shop, staff, name, fault, kind, words):
    def order():
        token = "pm_card_visa" if name.startswith("provider") else ""
        return buy(shop, email=shop.buyer, token=token).json()["number"]

    can_sell = kind not in ("database", "web")
    number = None if can_sell else order()
    with fault(shop):
        began = time.monotonic()
        number = number or order()
        wait_until(lambda: posts(shop), PATIENCE, what="the alert")
        # Not a wait for anything: it gives the symptoms the time to raise alerts of their own.
        time.sleep(max(began + 2.5 * shop.silence - time.monotonic(), 0))
        if kind == "web":
            with pytest.raises(SandboxError, match=words):
                shop.manage("outbox_status")
        else:
            check_endpoints(shop, kind, words)
            check_pages(staff, number, kind, words)
        assert len(posts(shop)) == 1, posts(shop)
    wait_until(lambda: len(posts(shop)) > 1, PATIENCE, what="the all-clear")
    wait_until_well(shop)

    assert [text.split()[0] for text in posts(shop)] == ["Problem", "Resolved"], posts(shop)
    # Each has a heading and one incident.
    assert all(words in text and text.count("\n\n") == 1 for text in posts(shop)), posts(shop)
    emails = [email.subject.split(":")[0] for email in shop.mailpit.emails(to=shop.operator)]
    # Whether mail that comes back still gets the alert depends on who notices first.
    assert emails == ["Problem", "Resolved"] or ("mail" in name and emails == ["Resolved"])


def check_endpoints(shop, kind, words):
    assert ask(shop, "/healthz").status_code == (503 if kind == "database" else 200)
    status = ask(shop, "/status")
    [incident] = status.json()["problems"]
    assert (status.status_code, incident["kind"]) == (503, kind) and words in incident["summary"]
    metrics = ask(shop, "/metrics").text.splitlines()
    [line] = [line for line in metrics if line.startswith("outbox_incident{")]
    assert f'kind="{kind}"' in line and "outbox_healthy 0.0" in metrics


def check_pages(staff, number, kind, words):
    console = "/admin/outbox/subscription/"
    for path in "/admin/", console, f"{console}timeline/-/?key={number}":
        page = staff.get(path)
        assert not any(reassurance in page.text for reassurance in REASSURANCES), path
        assert words in unescape(page.text) or (kind, page.status_code) == ("database", 503), path
