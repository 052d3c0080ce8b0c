from django.db import transaction

import outbox
from members.events import MemberVisited
from members.models import Visit


@transaction.atomic
def record_visit(card: str) -> None:
    Visit.objects.create(card=card)
    outbox.publish(MemberVisited(card=card), key=card)
