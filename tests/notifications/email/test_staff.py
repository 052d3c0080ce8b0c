from outbox import testing
from outbox.models import Delivery
from tests.support.shop import make_book, make_shop, place_order


def test_the_shop_hears_once_when_a_sale_leaves_a_book_low(db, inbox):
    make_shop(email="owner@example.com", low_stock_at=2)
    book = make_book(title="Emma\r\nBcc: =?utf-8?q?x?= <i>", stock=4)
    for _ in range(3):
        place_order(book)
        testing.deliver()
    (email,) = inbox.emails(to="owner@example.com")
    assert email.subject == "Low stock: Emma Bcc: = ?utf-8?q?x?= <i>"
    assert "Copies left to sell: 2" in email.text and book.sku in email.text
    assert "<i>" not in email.html


def test_a_notice_that_the_server_refuses_is_shown_to_the_operator(db, mail_server):
    make_shop(email="owner@example.com")
    mail_server.replies["owner@example.com"] = "550 No such user"
    place_order(make_book(stock=3))
    testing.deliver(raise_errors=False)
    assert list(Delivery.objects.values_list("consumer", "state")) == [("mail.low_stock", "dead")]
