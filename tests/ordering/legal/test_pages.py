import re

import pytest
from django.db import IntegrityError, transaction

from notifications.email.buyers import CONSUMER as MAIL
from ordering.fulfilment import steps
from ordering.fulfilment.erasure import erase_buyer
from ordering.legal import pages
from ordering.legal.models import Version
from ordering.orders.models import Order
from outbox import testing
from tests.support.shop import make_book, make_shop, place_order
from tests.support.staff import admin_url

pytestmark = pytest.mark.usefixtures("shop_settings")

TERMS = "{{ shop_name }} sells to {{buyer_name}} for {{ total }}. <b>"
TEXTS = {"terms": {"en": TERMS, "tr": "Alıcı: {{ buyer_name }}"}, "returns": {"en": "14 days."}}


def write(owner, based_on, **texts):
    return owner.post(admin_url("legal_pages"), {"based_on": based_on, **texts}, follow=True).text


def bodies(order):
    return [text.body for text in pages.accepted_by(order).texts]


def test_the_owner_writes_a_page_and_each_edit_is_a_version(owner, client):
    assert "has not written" in client.get("/privacy/").text
    write(owner, 0, terms_en=TERMS)
    write(owner, 1, terms_en=TERMS)
    assert "sells to [the buyer&#x27;s name] for" in client.get("/terms/").text
    write(owner, 1, terms_en="Second", privacy_tr="Gizli")

    assert [version.number for version in Version.objects.all()] == [1, 2]
    assert 'lang="tr"><p>Gizli' in client.get("/privacy/").text
    assert "{{ total }}. &lt;b&gt;" in owner.get(admin_url("legal_version", 1)).text
    with pytest.raises(IntegrityError), transaction.atomic():
        Version.objects.update(texts={})


def test_the_footer_links_only_the_pages_that_are_written(client):
    def linked():
        return re.findall('href="/(terms|returns|privacy|company)/"', client.get("/").text)

    assert linked() == []
    pages.publish({"privacy": {"en": "Gone soon"}})
    pages.publish(TEXTS)
    assert linked() == ["terms", "returns"]


def test_a_misspelt_placeholder_or_an_outdated_form_publishes_nothing_and_loses_nothing(owner):
    pages.publish(TEXTS)
    assert "no such placeholder: totl" in write(owner, 1, terms_en="{{ totl }}")
    page = write(owner, 0, terms_en="Mine")
    assert "meanwhile" in page and "Mine" in page and 'name="based_on" value="1"' in page
    assert Version.objects.count() == 1


def test_an_order_keeps_what_was_accepted_whatever_changes(client, packer):
    pages.publish(TEXTS)
    order, turkish = place_order(), place_order(language="tr")
    pages.publish({"terms": {"en": "Other terms"}})
    make_shop(name="Renamed")
    Order.objects.update(name="Corrected")

    assert bodies(order) == ["Bookstore sells to Ada Reader for €12.50. <b>", "14 days."]
    assert bodies(turkish) == ["Alıcı: Ada Reader", "14 days."]
    assert bodies(place_order()) == ["Other terms"]
    link = f"/orders/{order.token}/accepted/"
    assert link in client.get(f"/orders/{order.token}/").text
    for page in (client.get(link), packer.get(admin_url("accepted_pages", order.pk))):
        assert "Ada Reader for €12.50. &lt;b&gt;" in page.text


def test_erasure_takes_the_buyer_out_of_it():
    pages.publish(TEXTS)
    order = steps.collect(place_order())
    erase_buyer(order.email)
    assert bodies(order)[0] == "Bookstore sells to [the buyer's name] for €12.50. <b>"


def test_the_confirmation_carries_it_but_nothing_typed_before_payment(mail_server):
    pages.publish(TEXTS)
    order = place_order(method="bank_transfer", name="Şule")
    testing.deliver(only=[MAIL])
    steps.mark_paid(order)
    testing.deliver(only=[MAIL])
    unpaid, paid = (next(email.iter_attachments()).get_content() for email in mail_server.emails)
    assert "sells to [the buyer's name] for €12.50. <b>" in unpaid and "Şule" not in unpaid
    assert "sells to Şule for €12.50. <b>" in paid and "14 days." in paid


def test_terms_that_change_under_an_open_form_must_be_accepted_again(shopper):
    def send(page):
        version = re.search(r'name="terms_version" value="(\d+)"', page.text)[1]
        return shopper.post("/checkout/", shopper.form(page, terms_version=version))

    shopper.add(make_book())
    page = shopper.get("/checkout/")
    assert "Order and agree to pay" in page.text
    pages.publish(TEXTS)

    again = send(page)
    assert "have just changed" in again.text and not Order.objects.exists()
    assert not re.search('name="accept_terms"[^>]* checked', again.text)
    assert send(again).status_code == 302
    assert pages.accepted_by(Order.objects.get()).version.number == 1
