"""Each way of going back in time, on a server of its own. Nothing else survives it."""

import os
import shutil
import subprocess
from datetime import timedelta
from functools import partial

import pytest
from django.db import connection
from django.db.models import F

from bookstore.sandbox.processes import stop_all
from bookstore.sandbox.servers import Postgres
from bookstore.sandbox.stack import DATABASE
from ordering.fulfilment import steps
from ordering.invoicing.consumers import ISSUE
from ordering.invoicing.models import InvoiceSettings
from ordering.orders.models import Order
from ordering.recovery import restores
from ordering.recovery.models import Numbering
from outbox import testing
from tests.support.dumps import dump_of, load
from tests.support.shop import at_once, make_book, make_shop, place_order
from tests.support.stack import connected_to

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]


class Machines:
    """Each way takes a backup, and returns the function that restores it and gives its server."""

    def __init__(self, folder, dump):
        self.folder, self.servers = folder, []
        self.first = self.new(dump)

    def new(self, dump):
        server = self.started(Postgres(self.folder / str(len(self.servers)), fsync="off"))
        load(dump, server.create_database(DATABASE))
        return server

    def started(self, server):
        self.servers.append(server)
        return server.start()

    def dump_on_a_new_machine(self):
        dump = dump_of(self.first.url(DATABASE))
        return lambda: self.new(dump)

    def dump_in_place(self):
        dump = dump_of(url := self.first.url(DATABASE))
        return lambda: load(dump, url, "--clean") or self.first

    def files(self):
        self.first.stop()
        subprocess.run(["cp", "-a", self.first.data, self.folder / "files"], check=True)
        self.first.start()

        def restore():
            self.first.stop()
            shutil.rmtree(self.first.data)
            subprocess.run(["cp", "-a", self.folder / "files", self.first.data], check=True)
            return self.first.start()

        return restore

    def lagging_standby(self):
        standby = self.first.standby(self.folder / "standby")

        def promote():
            self.first.kill()
            with self.started(standby).connect() as connection:
                connection.execute("SELECT pg_promote()")
            return standby

        return promote


@pytest.fixture(scope="module")
def empty_shop(django_db_setup, postgres):
    return dump_of(postgres.url(connection.settings_dict["NAME"]))


@pytest.fixture
def machines(tmp_path, empty_shop, transactional_db):
    machines = Machines(tmp_path, empty_shop)
    try:
        with connected_to(machines.first):
            with connection.cursor() as cursor:
                cursor.execute("TRUNCATE recovery_copy, recovery_numbering")
                cursor.execute("ALTER SEQUENCE orders_order_id_seq RESTART")
            restores.watch()
            make_shop()
            yield machines
    finally:
        stop_all(machines.servers)


def transfers(server, count):
    """Place them at once, with no periodic job before. Returns their numbers, the references."""
    with connected_to(server):
        books = [make_book() for _ in range(count)]
        orders = at_once([partial(place_order, book, method="bank_transfer") for book in books])
        return [order.number for order in orders]


@pytest.fixture(autouse=True)
def _no_limits(settings):
    settings.CHECKOUT_RATE_LIMIT = 0


@pytest.mark.parametrize(
    ("way", "times"),
    [
        (Machines.dump_in_place, 2),
        (Machines.dump_on_a_new_machine, 1),
        (Machines.files, 2),
        (Machines.lagging_standby, 1),
    ],
)
def test_going_back_in_time_is_noticed_and_no_number_is_given_out_twice(machines, way, times):
    kept = transfers(machines.first, 2)
    assert sorted(kept) == ["B-1001", "B-1002"]
    restore = way(machines)
    given = kept + transfers(machines.first, 5)
    for _ in range(times):
        given += (new := transfers(server := restore(), 5))
        assert len(set(given)) == len(given)
        with connected_to(server):
            assert set(Order.objects.values_list("number", flat=True)) == {*kept, *new}
            restores.watch()
            restores.watch()
            assert restores.open_restores().count() == 1
            assert place_order().number == f"B-{max(int(number[2:]) for number in new) + 1}"


def invoice(server):
    """Sell a book, with no periodic job before. Returns the number of its invoice."""
    with connected_to(server):
        InvoiceSettings.objects.update(enabled=True)
        order = steps.collect(place_order())
        testing.deliver(only=[ISSUE])
        return order.documents.get().number


@pytest.mark.parametrize(
    "way", [Machines.dump_in_place, pytest.param(Machines.files, marks=pytest.mark.extra)]
)
def test_invoices_go_on_in_a_series_of_their_own(machines, way):
    given = [invoice(machines.first)]
    restore = way(machines)
    given.append(invoice(machines.first))
    for _ in range(2):
        server = restore()
        given += [invoice(server), invoice(server)]
    assert len(set(given)) == 6
    assert [number[-6:] for number in given] == ["000001", "000002"] * 3


def overwrite_changed_files(server):
    """Leave them as `rsync -a` leaves a file that it has put back."""
    for file in server.data.glob("base/*/*"):
        os.utime(file, (0, 0))


DAY = timedelta(days=1)


@pytest.mark.parametrize(
    ("ending", "away", "skipped"),
    [
        ([Postgres.stop], DAY, 8640),
        ([Postgres.stop], -365 * DAY, 8640),
        ([Postgres.kill], DAY, 21_600_000),
        ([Postgres.stop, overwrite_changed_files], DAY, 21_600_000),
    ],
)
def test_a_restart_is_no_restore_and_a_clean_one_skips_few_numbers(machines, ending, away, skipped):
    Numbering.objects.update(seen_at=F("seen_at") - away)
    for step in ending:
        step(machines.first)
    [number] = transfers(machines.first.start(), 1)
    assert int(number[2:]) - 1001 == pytest.approx(skipped, rel=0.01)
    restores.watch()
    assert not restores.open_restores()
