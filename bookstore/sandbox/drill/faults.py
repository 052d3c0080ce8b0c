"""Which process is harmed, how and when."""

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from itertools import islice
from random import Random

import psutil

from bookstore.sandbox import faults
from bookstore.sandbox.drill.shop import SILENCE, DrilledShop
from bookstore.sandbox.drill.wares import PLENTY

PROCESSES = (
    *("web", "web-2", "worker", "relay", "beat", "receiver"),
    *("postgres", "redis", "mailpit", "payments", "iyzico"),
    *("rabbitmq", "warehouse-receiver", "warehouse-worker"),
)
FAIL_OVER = ("fail over", "postgres")
READ_ONLY = ("make read-only", "postgres")
IN_CHECKOUT = ("freeze inside checkout", "web-2")
REFUSE_MAIL = ("refuse all mail at", "mailpit")
REFUSE_WEBHOOKS = ("refuse all webhooks at", "partner")
SPECIAL = [FAIL_OVER, READ_ONLY, IN_CHECKOUT, REFUSE_MAIL, REFUSE_WEBHOOKS]
KINDS = [
    *SPECIAL,
    *((harm, target) for target in PROCESSES for harm in ("kill", "freeze")),
    *(("restart", target) for target in ("web", "worker", "postgres")),
    *(("kill a child of", target) for target in ("web", "worker", "postgres")),
]
# The faults that are made to last, each with the words in which its alert must name the cause.
LASTING = {
    **{
        (harm, target): cause
        for harm in ("kill", "freeze")
        for target, cause in {
            "every web node": "No web process",
            "worker": "The workers of the database, external and payments pools",
            "relay": "The relay has been silent",
            "beat": "No tick from beat",
            "receiver": "has had no receiver",
            "postgres": "PostgreSQL does not answer",
            "redis": "The broker does not answer",
            "mailpit": "Calls to smtp",
            "payments": "Calls to stripe",
            "iyzico": "Calls to iyzico",
            "rabbitmq": "Calls to forward.warehouse",
        }.items()
    },
    READ_ONLY: "PostgreSQL is read-only",
    REFUSE_MAIL: "Calls to smtp",
    REFUSE_WEBHOOKS: "Calls to webhook.partner",
}
# Enough for each special fault, one on each other process, and one that lasts.
FEWEST = len({*PROCESSES} - {target for _, target in SPECIAL}) + len(SPECIAL) + 1
MOST_AT_ONCE = 7
# Outlasts a lease and the mail timeout, so the work is done elsewhere before the sleeper wakes.
LONG_FREEZE = 12
# Outlasts the shop's limit on a pause inside a transaction.
FREEZE_IN_CHECKOUT = 7
# One silence to be noticed, one to be announced, and one in which no symptom may be announced.
LASTS = 3 * SILENCE


@dataclass
class Fault:
    harm: str
    target: str
    # Seconds from the start of its round, and for how long.
    at: float
    seconds: float
    # Chooses the child, from 0 to 1.
    pick: float = 0
    # By the wall clock, to compare with the times of emails.
    began: float = 0
    ended: float = 0

    def __str__(self) -> str:
        return f"{self.harm} {self.target}"

    @property
    def kind(self) -> tuple[str, str]:
        return self.harm, self.target

    @property
    def needs(self) -> set[str]:
        """What no other fault of its round may harm."""
        return {self.target, "postgres"} if self.kind == IN_CHECKOUT else {self.target}

    def on(
        self, shop: DrilledShop, send_buyer: Callable[[], object]
    ) -> AbstractContextManager[None]:
        """`send_buyer` has somebody order the first plentiful book from the second web node."""
        if self.kind == FAIL_OVER:
            return shop.failover.primary_lost()
        if self.kind == READ_ONLY:
            return faults.with_setting(shop.postgres, "default_transaction_read_only", "on")
        if self.kind == IN_CHECKOUT:
            return faults.frozen_in_checkout(shop, shop.nodes["iyzico"], f"{PLENTY}0", send_buyer)
        if self.kind == REFUSE_MAIL:
            return shop.mailpit.refusing()
        if self.kind == REFUSE_WEBHOOKS:
            return _partner_unavailable(shop)
        if self.harm == "kill a child of":
            if children := shop.process(self.target).family()[1:]:
                with suppress(psutil.NoSuchProcess):
                    children[int(self.pick * len(children))].kill()
            return nullcontext()
        harms = {"kill": faults.killed, "freeze": faults.frozen, "restart": faults.stopped}
        names = ["web", "web-2"] if self.target == "every web node" else [self.target]
        return harms[self.harm](*map(shop.process, names))


@dataclass
class Round:
    """Faults that overlap, or one that lasts. The next round waits for the shop to recover."""

    faults: list[Fault]
    # For a fault that lasts: the words of its alert, and when the shop was calm again.
    cause: str = ""
    calm_at: float = math.inf
    # Seconds from the end of the last fault until new orders had gone all the way.
    recovery: float = math.inf

    def __str__(self) -> str:
        return ", ".join(map(str, self.faults)) + (", lasting" if self.cause else "")


@contextmanager
def _partner_unavailable(shop: DrilledShop) -> Iterator[None]:
    shop.partner.answer(503)
    yield
    shop.partner.answer(200)


def plan_rounds(random: Random, count: int, lasting: int) -> list[Round]:
    """`count` faults, of which `lasting` last. Every kind comes up before any repeats."""
    others = [target for target in PROCESSES if target not in {target for _, target in SPECIAL}]
    first = SPECIAL + [random.choice([k for k in KINDS if k[1] == target]) for target in others]
    kinds = first + random.sample([k for k in KINDS if k not in first], len(KINDS) - len(first))
    kinds += islice(_shuffled_again_and_again(random, KINDS), count)
    rounds: list[Round] = []
    room: list[int] = []
    for kind in kinds[: count - lasting]:
        fault = Fault(*kind, random.uniform(1, 4), _seconds(random, kind), random.random())
        for place, round in enumerate(rounds):
            if room[place] and not any(fault.needs & other.needs for other in round.faults):
                round.faults.append(fault)
                room[place] -= 1
                break
        else:
            rounds.append(Round([fault]))
            room.append(random.randrange(2, MOST_AT_ONCE))
    for kind in islice(_shuffled_again_and_again(random, list(LASTING)), lasting):
        rounds.append(Round([Fault(*kind, at=1, seconds=LASTS)], cause=LASTING[kind]))
    random.shuffle(rounds)
    return rounds


def _shuffled_again_and_again(
    random: Random, kinds: list[tuple[str, str]]
) -> Iterator[tuple[str, str]]:
    while True:
        yield from random.sample(kinds, len(kinds))


def _seconds(random: Random, kind: tuple[str, str]) -> float:
    if kind[0] == "kill a child of":
        return 0
    if kind == IN_CHECKOUT:
        return FREEZE_IN_CHECKOUT
    if kind in (("freeze", "worker"), ("freeze", "mailpit")) and random.random() < 0.7:
        return LONG_FREEZE
    return random.uniform(0.2, 4)
