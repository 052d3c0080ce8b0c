import math
import secrets
import shutil
import tempfile
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from django.core.management import BaseCommand, CommandError

from bookstore.sandbox.drill.audit import Evidence, audit
from bookstore.sandbox.drill.audit.messages import repeats
from bookstore.sandbox.drill.buyers import CARD_PAYERS, plan_buyers
from bookstore.sandbox.drill.faults import FEWEST, plan_rounds
from bookstore.sandbox.drill.run import Drill
from bookstore.sandbox.drill.shop import DrilledShop
from bookstore.sandbox.drill.wares import plan_wares

EXAMPLES = 5


class Command(BaseCommand):
    help = "Place orders in a private shop while its processes are killed and frozen, then audit."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--orders", type=int, default=400, help="number of buyers (400)")
        parser.add_argument(
            "--faults", type=int, help=f"how many (one for 100 orders, and at least {FEWEST})"
        )
        parser.add_argument(
            "--lasting", type=int, help="how many of them must raise an alert (one in 40)"
        )
        parser.add_argument(
            "--cards", type=int, default=CARD_PAYERS, help="percent who pay by card (%(default)s)"
        )
        parser.add_argument("--seed", type=int, help="repeat an earlier drill's buyers and faults")

    def handle(self, *args: Any, orders: int, cards: int, seed: int | None, **options: Any) -> None:
        faults = max(FEWEST, orders // 100) if options["faults"] is None else options["faults"]
        lasting = math.ceil(faults / 40) if options["lasting"] is None else options["lasting"]
        if orders < 1 or faults < 1:
            raise CommandError("--orders and --faults must be at least 1.", returncode=2)
        if not 0 <= lasting <= faults:
            raise CommandError(f"--lasting must be from 0 to {faults}.", returncode=2)
        if not 0 <= cards <= 100:
            raise CommandError("--cards must be from 0 to 100.", returncode=2)
        seed = secrets.randbelow(1_000_000) if seed is None else seed
        random, wares = Random(seed), plan_wares(orders)
        rounds = plan_rounds(random, faults, lasting)
        seen = Evidence(plan_buyers(random, orders, wares, cards), rounds, wares)
        folder = Path(tempfile.mkdtemp(prefix="bookstore-drill-"))
        self.say(f"Drill of {orders} orders and {faults} faults with --seed {seed}, in {folder}")
        with DrilledShop(folder) as shop:
            Drill(shop, seen, self.say).run()
        findings = audit(seen)
        self.print_table(seen, findings)
        if count := sum(map(len, findings.values())):
            raise CommandError(f"{count} violations. The shop's data and logs are in {folder}")
        shutil.rmtree(folder)
        self.stdout.write("\nNo violations.")

    def say(self, progress: str) -> None:
        self.stderr.write(progress, style_func=str)

    def print_table(self, seen: Evidence, findings: dict[str, list[str]]) -> None:
        answers = Counter(status for buyer in seen.buyers for status, _ in buyer.answers)
        recoveries = [round.recovery for round in seen.rounds]
        facts = {
            "buyers": len(seen.buyers),
            "faults": len(seen.faults),
            "faults that lasted": sum(bool(round.cause) for round in seen.rounds),
            **{f"answers {status}": count for status, count in sorted(answers.items())},
            "requests repeated": sum(buyer.retries for buyer in seen.buyers),
            "charges": len(seen.ledger),
            "charges refunded": sum(bool(charge["refunded"]) for charge in seen.ledger),
            "refunds left to staff": len(seen.unconfirmed),
            "invoices and credit notes": len(seen.documents),
            "uses of discount codes": sum(seen.code_uses.values()),
            "pre-orders that waited": sum(
                any(hook.data.get("preorder") for hook in hooks) for hooks in seen.hooks.values()
            ),
            "parcels": sum(seen.parcels.values()),
            "webhooks": sum(map(len, seen.hooks.values())),
            "emails": sum(map(len, seen.inboxes.values())),
            "repeated emails": len(list(repeats(seen))),
            "seconds to recover, median": f"{median(recoveries):.1f}",
            "seconds to recover, most": f"{max(recoveries):.1f}",
        }
        self.stdout.write("")
        for name, value in facts.items():
            self.stdout.write(f"{name:<28}{value:>7}")
        self.stdout.write("")
        for name, violations in findings.items():
            self.stdout.write(f"{name:<28}{len(violations):>7}  {'FAIL' if violations else 'ok'}")
            for violation in violations[:EXAMPLES]:
                self.stdout.write(f"    {violation}")
