"""Limits on what a visitor can do without paying: hold the stock, cause mail and test cards.

They are kept in PostgreSQL, since checkout must work without Redis.
"""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _

from ordering.checkout.errors import TooMany
from ordering.checkout.request import OrderRequest
from ordering.orders.digests import address_of
from ordering.orders.models import RateLimitCounter, mailbox_of
from ordering.orders.notices import UNPAID_ORDERS_PER_DAY
from ordering.pricing import options
from ordering.pricing.options import PaymentMethod
from ordering.shop.models import Shop

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)

# Anyone can type any address, so one client must not be able to use up another person's limits:
# an inbox may have more orders than a client, and its copies do not count against a small order.
UNPAID_ORDERS_PER_INBOX = 2 * UNPAID_ORDERS_PER_DAY
SMALL_ORDER = 5
DECLINES_PER_HOUR = 20
# Card payments that were left unpaid. The reconciler keeps asking the provider about each.
UNFINISHED_PER_HOUR = 60

COUNT = """
INSERT INTO orders_tally AS counter (subject, action, count, resets_at) VALUES {rows}
ON CONFLICT (subject, action) DO UPDATE SET
    count = excluded.count + CASE WHEN counter.resets_at > %(now)s THEN counter.count ELSE 0 END,
    resets_at = CASE WHEN counter.resets_at > %(now)s THEN counter.resets_at
                     ELSE excluded.resets_at END
RETURNING count, resets_at
"""
SPEND = COUNT.format(rows="(%(subject)s, %(action)s, 1, %(resets_at)s)")
COUNTERS = """
(%(client)s, 'checkout', 1, %(in_a_minute)s),
(%(client)s, 'unpaid', %(unpaid)s, %(in_a_day)s),
(%(inbox)s, 'unpaid', %(unpaid)s, %(in_a_day)s)
"""
# Two statements in one round trip. The first locks the buyer's counters until the order commits,
# so simultaneous orders cannot all slip under the sum of the second. Its condition is that of
# the indexes on HOLDS_UNPAID, which leave out the buyer's history.
ADMIT = f"""
{COUNT.format(rows=COUNTERS)};
SELECT coalesce(sum(copies), 0) FROM orders_order
WHERE holds_stock AND paid_at IS NULL AND status NOT IN ('shipped', 'collected', 'cancelled')
  AND (client = %(client)s OR mailbox = %(mailbox)s)
"""
# A payment that is pending waits for the provider, which is no fault of its buyer's.
ADMIT_CARD = f"""
{ADMIT};
SELECT count(*), max(cancelled_at) FROM orders_order
WHERE client = %(client)s AND placed_at > %(an_hour_ago)s AND cancel_reason = 'declined';
SELECT count(*), max(placed_at) FROM orders_order
WHERE client = %(client)s AND placed_at > %(an_hour_ago)s
  AND payment_method = 'card' AND paid_at IS NULL AND status <> 'payment_pending'
"""


def spend(action: str, subject: str, *, limit: int, per: timedelta) -> None:
    """Count one `action` by a `client_of` or `address_of`, and raise TooMany past the limit."""
    now = timezone.now()
    with connection.cursor() as cursor:
        cursor.execute(
            SPEND, {"subject": subject, "action": action, "now": now, "resets_at": now + per}
        )
        _require_within(limit, cursor.fetchone(), now)


def wait_for(action: str, subject: str, *, limit: int) -> timedelta | None:
    """How long until `spend` would allow the action again, if it would not now."""
    now = timezone.now()
    spent = RateLimitCounter.objects.filter(
        subject=subject, action=action, count__gte=limit, resets_at__gt=now
    ).first()
    return spent.resets_at - now if spent else None


def admit(request: OrderRequest, client: str, *, by_card: bool) -> bool:
    """Raise TooMany unless this order may be placed, and say whether it may hold its books.

    Only an order that is about to be paid `by_card` is admitted without them. Runs in the order's
    transaction, so a refused order is not counted.
    """
    if request.by_staff or not settings.CHECKOUT_RATE_LIMIT:
        return True
    now = timezone.now()
    with connection.cursor() as cursor:
        cursor.execute(
            ADMIT_CARD if by_card else ADMIT,
            {
                "client": client,
                "inbox": address_of(request.email),
                "mailbox": mailbox_of(request.email) if request.copies > SMALL_ORDER else None,
                "unpaid": 0 if by_card else 1,
                "now": now,
                "in_a_minute": now + MINUTE,
                "in_a_day": now + DAY,
                "an_hour_ago": now - HOUR,
            },
        )
        checkouts, by_client, by_inbox = cursor.fetchall()
        _require_within(settings.CHECKOUT_RATE_LIMIT, checkouts, now)
        cursor.nextset()
        may_hold = bool(cursor.fetchone()[0] + request.copies <= settings.CHECKOUT_UNPAID_COPIES)
        if by_card:
            cursor.nextset()
            if wait := _wait_for_a_card(DECLINES_PER_HOUR, cursor.fetchone(), now):
                raise TooMany(
                    _("Too many cards were declined. Please try again in a minute."), wait
                )
            cursor.nextset()
            if wait := _wait_for_a_card(UNFINISHED_PER_HOUR, cursor.fetchone(), now):
                raise TooMany(_("Too many requests. Please try again later."), wait)
            return may_hold
    daily = (UNPAID_ORDERS_PER_DAY, by_client), (UNPAID_ORDERS_PER_INBOX, by_inbox)
    for limit, (count, resets_at) in daily:
        if count > limit:
            reason = _("We cannot take more orders from you today without payment.")
            raise TooMany(f"{reason} {_way_out(request)}", resets_at - now)
    if not may_hold:
        reason = _("We can hold at most %(copies)s unpaid copies for you, over all your orders.")
        reason %= {"copies": settings.CHECKOUT_UNPAID_COPIES}
        raise TooMany(f"{reason} {_way_out(request)}", HOUR)
    return True


def _way_out(request: OrderRequest) -> str:
    if PaymentMethod.CARD in options.payment_methods(Shop.current(), request.delivery):
        return _("Please pay by card, or contact the shop.")
    return _("Please contact the shop.")


def _wait_for_a_card(limit: int, tries: tuple[int, datetime], now: datetime) -> timedelta:
    """Past the limit it is one a minute, and not none: an honest buyer may share the address."""
    count, latest = tries
    return max(latest + MINUTE - now, timedelta(0)) if count >= limit else timedelta(0)


def _require_within(limit: int, counter: tuple[int, datetime], now: datetime) -> None:
    count, resets_at = counter
    if count > limit:
        raise TooMany(_("Too many requests. Please try again later."), resets_at - now)


def prune() -> int:
    return RateLimitCounter.objects.filter(resets_at__lt=timezone.now()).delete()[0]
