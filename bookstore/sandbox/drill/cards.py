"""The ways in which buyers pay at each provider's stand-in, and what must come of each."""

from dataclasses import dataclass, replace

from bookstore.sandbox.provider.iyzico import payments as iyzico
from bookstore.sandbox.provider.stripe import payments as stripe


@dataclass(frozen=True)
class Card:
    # Its weight among the provider's cards.
    share: int
    # What they give to checkout, and the forms that they then send on the provider's page.
    token: str = ""
    forms: tuple[dict[str, str], ...] = ()
    # Whether the order must end up confirmed.
    pays: bool = True
    # The percentage that instalments add.
    surcharge: int = 0
    # Whether the browser returns from the provider's page.
    comes_back: bool = True
    # They cancel the order, and then pay on the page that they still have open.
    late: bool = False
    # The verdict of the provider's fraud review, if it makes one.
    review: str = ""


APPROVE, REFUSE = {"answer": "pass"}, {"answer": "fail"}
SECURE = Card(14, stripe.THREE_D_SECURE, (APPROVE,))
PAY = {"card": iyzico.TURKISH}
PAY_SECURELY = {**PAY, "secure": "on"}
REVIEWED = ({"card": iyzico.REVIEWED},)

# The first of each is the plainest way to pay.
CARDS = {
    "stripe": [
        Card(42, "pm_card_visa"),
        Card(7, stripe.DECLINED, pays=False),
        Card(2, stripe.SLOW),
        Card(3, stripe.LOST),
        SECURE,
        replace(SECURE, share=3, comes_back=False),
        replace(SECURE, share=4, forms=(REFUSE,), pays=False),
    ],
    "iyzico": [
        Card(22, forms=(PAY,)),
        Card(14, forms=(PAY_SECURELY, APPROVE)),
        Card(5, forms=(PAY_SECURELY, REFUSE), pays=False),
        Card(5, forms=({"card": iyzico.DECLINED}, PAY)),
        Card(12, forms=({**PAY, "instalments": "3"},), surcharge=iyzico.INSTALMENTS[3]),
        Card(5, forms=(PAY,), comes_back=False),
        Card(4, forms=(PAY,), pays=False, late=True),
        Card(2, forms=(PAY,), pays=False, late=True, comes_back=False),
        Card(3, forms=REVIEWED, review="approved"),
        Card(3, forms=REVIEWED, review="rejected", pays=False),
    ],
}
