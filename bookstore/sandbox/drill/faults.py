"""Which process is harmed, how and when."""

import time
from contextlib import suppress
from dataclasses import dataclass
from random import Random

import psutil

from bookstore.sandbox.processes import Process

TARGETS = ("web", "worker", "relay", "beat", "redis", "postgres", "mailpit", "payments")
KINDS = [
    *((harm, target) for target in TARGETS for harm in ("kill", "freeze")),
    *(("restart", target) for target in ("web", "worker", "postgres")),
    *(("kill a child of", target) for target in ("web", "worker", "postgres")),
]
SECONDS_APART = 3
# Outlasts a lease and the mail timeout, so the work is done elsewhere before the sleeper wakes.
LONG_FREEZE = 18


@dataclass
class Fault:
    harm: str
    target: str
    at: float
    seconds: float
    # Chooses the child, from 0 to 1.
    pick: float = 0
    # By the wall clock, to compare with the times of emails.
    began: float = 0
    ended: float = 0

    def __str__(self) -> str:
        return f"{self.harm} {self.target}"

    def inflict(self, process: Process) -> None:
        self.began = time.time()
        if self.harm == "freeze":
            with process.frozen():
                time.sleep(self.seconds)
        elif self.harm == "kill a child of":
            if children := process.family()[1:]:
                with suppress(psutil.NoSuchProcess):
                    children[int(self.pick * len(children))].kill()
        else:
            (process.kill if self.harm == "kill" else process.stop)()
            time.sleep(self.seconds)
            process.start()
        self.ended = time.time()


def plan_faults(random: Random, orders: int) -> list[Fault]:
    """One fault for every 50 orders, eight at least. Those on different processes overlap."""
    count = max(len(TARGETS), orders // 50)
    # Every process is hit before any is hit again, and every kind comes up before any repeats.
    kinds = [random.choice([kind for kind in KINDS if kind[1] == target]) for target in TARGETS]
    random.shuffle(kinds)
    kinds += random.sample([kind for kind in KINDS if kind not in kinds], len(KINDS) - len(kinds))
    while len(kinds) < count:
        kinds += random.sample(KINDS, len(KINDS))
    faults = []
    for number, (harm, target) in enumerate(kinds[:count]):
        long = harm == "freeze" and target in ("worker", "mailpit") and random.random() < 0.7
        seconds = LONG_FREEZE if long else random.uniform(0.2, 4)
        at = (number + random.uniform(0.3, 1)) * SECONDS_APART
        faults.append(Fault(harm, target, at, seconds, random.random()))
    return faults
