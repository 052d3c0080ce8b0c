"""Currency, checkout limits and the shop's housekeeping."""

from babel.numbers import is_currency
from django.core.exceptions import ImproperlyConfigured

from .base import CELERY_BEAT_SCHEDULE, env

# ISO 4217. Prices are stored in its minor units, so choose it before importing books.
CURRENCY = env.str("CURRENCY", "").strip().upper() or "EUR"
if not is_currency(CURRENCY):
    raise ImproperlyConfigured(f"CURRENCY must be a code such as EUR or TRY, not {CURRENCY}.")

# Checkouts per client per minute. Too low refuses buyers who share an office or mobile network;
# too high helps card testers. 0 turns off every per-client and per-address limit.
CHECKOUT_RATE_LIMIT = int(env.str("CHECKOUT_RATE_LIMIT", "") or 60)
# Copies that one client may hold without paying. Too low refuses a school that pays by transfer;
# too high lets one visitor take the stock off sale.
CHECKOUT_UNPAID_COPIES = int(env.str("CHECKOUT_UNPAID_COPIES", "") or 50)

# Hosts, as "name" or "name:port", whose image links are fetched although their address is private.
# Whoever writes a file that you import can make the shop send a GET to any path on them.
PRIVATE_COVER_HOSTS = [host.strip().lower() for host in env.list("PRIVATE_COVER_HOSTS", default=[])]

# The name of the URL pattern, taking an order's token, of the buyer's private page.
ORDER_PAGE = "storefront:order"

# A run that no worker took before the next is due is dropped, so that none pile up.
CELERY_BEAT_SCHEDULE.update(
    {
        task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
        for task, seconds in {
            "catalogue.store_lists": 5,
            "orders.finish_erasures": 15,
            "invoices.remove_expired": 3600,
            "orders.lapse_holds": 300,
            "orders.prune_limits": 3600,
            "orders.serve_preorders": 15,
            "payments.sweep": 60,
            "payments.check_refunds": 3600,
            "recovery.watch": 10,
        }.items()
    }
)
