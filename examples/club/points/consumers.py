from members.events import MemberVisited

import outbox
from points.models import Balance


def clear() -> None:
    Balance.objects.all().delete()


@outbox.consumer("points.award", from_start=True, reset=clear)
def award(event: MemberVisited) -> None:
    # One card's visits share a key, so no other worker has this balance.
    balance, _ = Balance.objects.get_or_create(card=event.card)
    balance.points += 10
    balance.save()
