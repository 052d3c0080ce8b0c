"""Checks of the buyers' emails and the partner's webhooks."""

from collections.abc import Iterator

from django.conf import settings

from bookstore.sandbox.drill.audit.evidence import Evidence
from bookstore.sandbox.servers.mailpit import Email

# An email may repeat only if a fault came between sending it and recording that. These can,
# for the emails being sent, and for as many that have just been sent and are recorded as a group.
CUTS_MAIL = ("worker", "postgres", "mailpit")
REPEATS_PER_FAULT = 2 * settings.EMAIL_CONNECTIONS
SECONDS_IN_FLIGHT = 3
# Every step that an order of the drill can take, in the order in which they happen.
STEPS = [
    *("placed", "action_required", "awaiting_transfer", "confirmed", "copies_arrived"),
    *("shipped", "cancelled", "paid_late", "refunded"),
]


def missing_emails(seen: Evidence) -> Iterator[str]:
    for buyer, number, _ in seen.orders():
        told = {step for step, _ in seen.emails_to(buyer)} | _excused(seen, number)
        if any(status == 402 for status, _ in buyer.answers):
            told.add("cancelled")  # by checkout
        yield from (f"{number}: none says {step}" for step in buyer.steps if step not in told)


def unexplained_repeats(seen: Evidence) -> Iterator[str]:
    cuts = [fault for fault in seen.faults if fault.target in CUTS_MAIL] * REPEATS_PER_FAULT
    cuts.sort(key=lambda fault: fault.ended)
    for earlier, repeat in sorted(repeats(seen), key=lambda pair: pair[0].received):
        near = [
            fault
            for fault in cuts
            if fault.began - SECONDS_IN_FLIGHT < earlier.received < fault.ended + SECONDS_IN_FLIGHT
        ]
        if repeat.message_id != earlier.message_id:
            yield f'"{repeat.subject}" came again under another Message-ID'
        elif near:
            cuts.remove(near[0])
        else:
            yield f'"{repeat.subject}" came again, and no fault had cut it short'


def emails_out_of_order(seen: Evidence) -> Iterator[str]:
    for buyer in seen.buyers:
        # A repeat keeps its Message-ID, so an inbox shows the first copy alone.
        told = list(dict.fromkeys(step for step, _ in seen.emails_to(buyer)))
        if told != [step for step in buyer.steps if step in told]:
            yield f"{buyer.email} was told: {', '.join(told)}"


def missing_webhooks(seen: Evidence) -> Iterator[str]:
    for buyer, number, status in seen.orders():
        hooks, due = seen.hooks.get(number, []), ["placed", *buyer.steps]
        if status != "cancelled" and any(hook.data.get("preorder") for hook in hooks):
            due.append("copies_arrived")
        told = {hook.step for hook in hooks} | _excused(seen, number)
        yield from (f"{number}: no order.{step}" for step in due if step not in told)


def webhooks_out_of_order(seen: Evidence) -> Iterator[str]:
    """A repeat has the id of its first copy, and may come at any time. No step happens twice."""
    for number, hooks in seen.hooks.items():
        told = list({hook.id: hook.step for hook in hooks}.values())
        if told != [step for step in STEPS if step in told]:
            yield f"{number}: the partner was told {', '.join(told)}"


def unsigned_webhooks(seen: Evidence) -> Iterator[str]:
    for number, hooks in seen.hooks.items():
        yield from (f"{number}: order.{hook.step}" for hook in hooks if not hook.signed)


def repeats(seen: Evidence) -> Iterator[tuple[Email, Email]]:
    """Each email that a buyer got again, after the copy before it."""
    for buyer in seen.buyers:
        latest: dict[str, Email] = {}
        for email in seen.inboxes.get(buyer.email, []):
            if email.subject in latest:
                yield latest[email.subject], email
            latest[email.subject] = email


def _excused(seen: Evidence, number: str) -> set[str]:
    return {"refunded"} if number in seen.unconfirmed else set()


CHECKS = [
    missing_emails,
    unexplained_repeats,
    emails_out_of_order,
    missing_webhooks,
    webhooks_out_of_order,
    unsigned_webhooks,
]
