"""Judges a drill by what can be seen from outside the shop. It reads none of the shop's tables."""

from bookstore.sandbox.drill.audit import messages, money, operation, orders
from bookstore.sandbox.drill.audit.evidence import Evidence

__all__ = ["Evidence", "audit", "is_finished"]

# Those that can fail for no other reason than that the shop is still at work.
OF_THE_WORK = [*orders.CHECKS, *money.CHECKS, *messages.CHECKS]


def audit(seen: Evidence) -> dict[str, list[str]]:
    """The violations that each check found."""
    checks = [*OF_THE_WORK, *operation.CHECKS]
    return {check.__name__.replace("_", " "): list(check(seen)) for check in checks}


def is_finished(seen: Evidence) -> bool:
    return not any(any(check(seen)) for check in OF_THE_WORK)
