import math
from dataclasses import replace
from random import Random

import pytest

from bookstore.sandbox.drill import faults
from bookstore.sandbox.drill.audit import Evidence, audit, messages
from bookstore.sandbox.drill.audit.evidence import SUBJECTS, Alert, Hook
from bookstore.sandbox.drill.buyers import Buyer, plan_buyers
from bookstore.sandbox.drill.cards import CARDS, Card
from bookstore.sandbox.drill.faults import Fault, Round, plan_rounds
from bookstore.sandbox.drill.wares import Wares, plan_wares
from bookstore.sandbox.servers.mailpit import Email

PAYS, CANCELS, IS_DECLINED, MISSES_OUT, HEARS_LATER, COMPLAINS, PAYS_LATE, PREORDERS = range(8)
DECLINED, LATE = Card(1, pays=False), Card(1, pays=False, late=True)
BOOK = {"PLENTY-5": 1}


def given(number, total=1050):
    return [(202, {"number": number, "total": total})]


def email(buyer, step, received=100):
    subject = SUBJECTS.get(step, step)
    return Email(f"buyer-{buyer}@example.com", subject, f"{buyer}-{step}", received)


def hook(step, happened=100, **data):
    return Hook(step, step, {"preorder": False, **data}, happened, happened, signed=True)


def charge(number, refunded=0, amount=1050):
    return {"order": number, "amount": amount, "refunded": refunded}


@pytest.fixture
def seen():
    """A drill in which everything went right."""
    buyers = [
        Buyer(PAYS, {"SCARCE-5": 1}, answers=given("B-1")),
        Buyer(CANCELS, BOOK, cancels=True, answers=given("B-2")),
        Buyer(IS_DECLINED, BOOK, card=DECLINED, answers=[(402, {})]),
        Buyer(MISSES_OUT, {"SCARCE-5": 1}, answers=[(409, {})]),
        Buyer(HEARS_LATER, BOOK, card=DECLINED, answers=given("B-4")),
        Buyer(
            COMPLAINS,
            BOOK,
            card=Card(1, surcharge=5),
            code="CODE-0",
            refund=200,
            answers=given("B-6", 1000),
        ),
        Buyer(PAYS_LATE, BOOK, card=LATE, answers=given("B-7")),
        Buyer(PREORDERS, {"UPCOMING-5": 1}, "cash_on_delivery", ships=True, answers=given("B-8")),
    ]
    told = {
        PAYS: ["confirmed", "Invoice INV-2027-000001"],
        CANCELS: ["confirmed", "cancelled", "refunded"],
        HEARS_LATER: ["cancelled"],
        COMPLAINS: ["confirmed", "refunded"],
        PAYS_LATE: ["cancelled", "paid_late", "refunded"],
        PREORDERS: ["confirmed", "shipped"],
    }
    seen = Evidence(
        buyers=buyers,
        rounds=[
            Round([Fault("kill", "worker", 0, 1, began=500, ended=501)], recovery=15),
            Round([Fault("kill", "beat", 0, 1, began=600, ended=620)], "No tick", 630, recovery=1),
        ],
        wares=Wares({"SCARCE-5": 1, "PLENTY-5": 10, "UPCOMING-5": 1}, {"CODE-0": 1}),
        arrivals={"UPCOMING-5": 200},
        statuses={"B-1": "confirmed", "B-6": "confirmed", "B-8": "shipped"}
        | dict.fromkeys(["B-2", "B-4", "B-7"], "cancelled"),
        charges={
            "B-1": [charge("B-1")],
            "B-2": [charge("B-2", refunded=1050)],
            "B-6": [charge("B-6", refunded=210)],
            "B-7": [charge("B-7", refunded=1050)],
        },
        hooks={
            number: [hook(step) for step in ["placed", *steps] if step in messages.STEPS]
            for buyer, steps in told.items()
            for number in buyers[buyer].orders
        },
        parcels={"B-8": 1},
        inboxes={buyers[who].email: [email(who, step) for step in told[who]] for who in told},
        copies_left={"SCARCE-5": 0, "PLENTY-5": 9, "UPCOMING-5": 0},
        code_uses={"CODE-0": 1},
        booked={"B-1": 1050, "B-2": 0, "B-6": 800, "B-8": 1050},
        documents=[("B-1", "INV-2027-000001")],
        alerts=[Alert("No tick", False, 615), Alert("No tick", True, 625)],
    )
    seen.hooks["B-8"][1:] = [
        hook("confirmed", preorder=True),
        hook("copies_arrived", 210),
        hook("shipped", 211),
    ]
    inbox(seen, CANCELS)[2] = email(CANCELS, "refunded", received=500)
    return seen


def inbox(seen, buyer):
    return seen.inboxes.setdefault(seen.buyers[buyer].email, [])


def failed(seen):
    return {check for check, violations in audit(seen).items() if violations}


def one_more_order(lines, code=""):
    def plant(seen):
        seen.buyers.append(Buyer(9, lines, code=code, answers=given("B-9")))
        seen.statuses["B-9"] = "confirmed"
        if code:
            seen.code_uses[code] += 1

    return plant


def skip_an_invoice_number(seen):
    seen.documents.append(("B-1", "INV-2027-000003"))
    inbox(seen, PAYS).append(email(PAYS, "Invoice INV-2027-000003"))


def change(things, place, **fields):
    things[place] = replace(things[place], **fields)


def mail_again(buyer, place, times=1, **fields):
    return lambda seen: inbox(seen, buyer).extend(
        [replace(inbox(seen, buyer)[place], **fields)] * times
    )


def refund(number, amount):
    return lambda seen: seen.charges[number][0].update(refunded=amount)


PLANTED = {
    "orders lost": [
        lambda seen: seen.statuses.pop("B-1"),
        lambda seen: seen.statuses.update({"B-1": "payment_pending"}),
        lambda seen: seen.statuses.update({"B-1": "cancelled"}),
        lambda seen: seen.statuses.update({"B-8": "confirmed"}),
    ],
    "wrong answers": [
        lambda seen: seen.buyers[PAYS].answers.extend(given("B-5")),
        lambda seen: seen.buyers[MISSES_OUT].answers.clear(),
        lambda seen: change(seen.buyers, MISSES_OUT, lines=BOOK),
        lambda seen: change(seen.buyers, MISSES_OUT, answers=[(422, {})]),
    ],
    "wrong totals": [lambda seen: change(seen.buyers, COMPLAINS, answers=given("B-6", 1050))],
    "oversold copies": [one_more_order({"SCARCE-5": 1}), one_more_order({"UPCOMING-5": 1})],
    "miscounted stock": [lambda seen: seen.copies_left.update({"PLENTY-5": 8})],
    "misused codes": [
        one_more_order(BOOK, "CODE-0"),
        lambda seen: seen.code_uses.update({"CODE-0": 0}),
    ],
    "preorders released early": [
        lambda seen: change(seen.hooks["B-8"], 1, data={"preorder": False}),
        lambda seen: change(seen.hooks["B-8"], 2, happened=199),
        lambda seen: change(seen.hooks["B-8"], 3, happened=199),
    ],
    "wrong shipments": [
        lambda seen: seen.parcels.clear(),
        lambda seen: seen.parcels.update({"B-8": 2}),
        lambda seen: seen.parcels.update({"B-2": 1}),
    ],
    "double charges": [lambda seen: seen.charges["B-1"].append(charge("B-1"))],
    "charges without an order": [
        lambda seen: seen.charges.update({"B-3": [charge("B-3")]}),
        refund("B-2", 0),
        refund("B-7", 0),
    ],
    "orders not paid exactly": [
        lambda seen: seen.charges.pop("B-1"),
        lambda seen: seen.charges["B-1"][0].update(amount=999),
    ],
    "wrong refunds": [
        *(refund("B-6", amount) for amount in (420, 200, 0)),
        refund("B-1", 1),
        lambda seen: seen.unconfirmed.update({"B-2", "B-6", "B-7"}),
    ],
    "books unlike the provider": [
        lambda seen: seen.booked.pop("B-1"),
        lambda seen: seen.booked.pop("B-8"),
        lambda seen: seen.booked.update({"B-6": 801}),
        lambda seen: seen.booked.update({"B-4": 1050}),
    ],
    "misnumbered invoices": [
        skip_an_invoice_number,
        lambda seen: seen.documents.extend(seen.documents),
    ],
    "missing invoices": [
        lambda seen: seen.documents.append(("B-2", "")),
        lambda seen: seen.documents.append(("B-2", "CN-2027-000001")),
    ],
    "confirmed under review": [
        lambda seen: change(seen.buyers, PAYS, status_in_review="confirmed")
    ],
    "missing emails": [
        lambda seen: inbox(seen, PAYS).pop(0),
        lambda seen: inbox(seen, CANCELS).pop(),
        lambda seen: inbox(seen, HEARS_LATER).pop(),
        lambda seen: inbox(seen, PREORDERS).pop(),
    ],
    "unexplained repeats": [
        mail_again(PAYS, 0),
        mail_again(CANCELS, 2, times=messages.REPEATS_PER_FAULT + 1),
        mail_again(CANCELS, 2, message_id=""),
    ],
    "emails out of order": [
        lambda seen: inbox(seen, CANCELS).reverse(),
        lambda seen: inbox(seen, IS_DECLINED).append(email(IS_DECLINED, "confirmed")),
    ],
    "missing webhooks": [
        lambda seen: seen.hooks.pop("B-1"),
        lambda seen: seen.hooks["B-2"].pop(),
        lambda seen: seen.hooks["B-8"].pop(2),
    ],
    "webhooks out of order": [
        lambda seen: seen.hooks["B-1"].reverse(),
        lambda seen: seen.hooks["B-1"].append(replace(hook("confirmed"), id="another")),
    ],
    "unsigned webhooks": [lambda seen: change(seen.hooks["B-1"], 0, signed=False)],
    "processes that gave up": [lambda seen: seen.deaths.append("beat exited by itself")],
    "slow recovery": [
        lambda seen: change(seen.rounds, 0, recovery=15.1),
        lambda seen: change(seen.rounds, 1, recovery=math.inf),
    ],
    "wrong alerts": [
        lambda seen: seen.alerts.clear(),
        lambda seen: seen.alerts.pop(),
        lambda seen: seen.alerts.insert(0, seen.alerts[0]),
        lambda seen: seen.alerts.insert(1, Alert("mail.buyers is behind", False, 616)),
        lambda seen: change(seen.alerts, 0, summary="Another cause"),
        lambda seen: change(seen.alerts, 0, received=621),
        lambda seen: change(seen.alerts, 1, received=619),
    ],
    "incidents left open": [lambda seen: seen.incidents.append("It has 1 dead letter.")],
}


def test_a_faultless_drill_passes(seen):
    assert failed(seen) == set()


@pytest.mark.parametrize(
    ("check", "plant"), [(check, plant) for check in PLANTED for plant in PLANTED[check]]
)
def test_the_audit_catches_a_planted_fault(seen, check, plant):
    plant(seen)
    assert check in failed(seen)


def test_every_check_has_a_planted_fault(seen):
    assert set(PLANTED) == set(audit(seen))


def test_a_repeat_of_an_email_that_a_fault_cut_short_is_counted_and_allowed(seen):
    mail_again(CANCELS, 2, received=516)(seen)
    assert failed(seen) == set()
    assert len(list(messages.repeats(seen))) == 1


def test_a_webhook_may_come_again_after_later_ones(seen):
    seen.hooks["B-2"].append(seen.hooks["B-2"][0])
    assert failed(seen) == set()


def test_a_refund_that_a_fault_cut_short_is_allowed_only_if_staff_are_shown_it(seen):
    refund("B-7", 0)(seen)
    inbox(seen, PAYS_LATE).pop()
    seen.hooks["B-7"].pop()
    seen.incidents.append("1 refund should have been made by now.")
    assert len(failed(seen)) == 5
    seen.unconfirmed.add("B-7")
    assert failed(seen) == set()


def test_a_seed_fixes_the_buyers_and_the_faults():
    def plan(seed):
        random = Random(seed)
        return plan_buyers(random, 100, plan_wares(100)), plan_rounds(random, 20, 2)

    assert plan(1) == plan(1) != plan(2)


def test_even_a_short_drill_has_every_card_and_special_fault_and_harms_every_process():
    cards = [buyer.card for buyer in plan_buyers(Random(1), 30, plan_wares(30))]
    assert all(card in cards for some in CARDS.values() for card in some)
    planned = [
        fault for round in plan_rounds(Random(1), faults.FEWEST, 1) for fault in round.faults
    ]
    assert {fault.target for fault in planned} >= set(faults.PROCESSES)
    assert {fault.kind for fault in planned} >= set(faults.SPECIAL)


def test_a_fault_that_lasts_runs_alone_and_no_two_of_a_round_share_a_process():
    rounds = plan_rounds(Random(1), 300, 8)
    assert sum(len(round.faults) for round in rounds) == 300
    assert [len(round.faults) for round in rounds if round.cause] == [1] * 8
    for round in rounds:
        needs = [need for fault in round.faults for need in fault.needs]
        assert len(needs) == len(set(needs))
