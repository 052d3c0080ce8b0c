from urllib.parse import urlencode

from django.urls import reverse

from outbox.models import Delivery, Message


def timeline_url(message: Message) -> str:
    page = reverse("admin:outbox_timeline", args=[message.correlation_id])
    return f"{page}?{urlencode({'message': message.pk})}#message-{message.pk}"


def group_url(delivery: Delivery) -> str:
    """The dead letters that have this one's consumer and cause."""
    query = urlencode({"consumer": delivery.consumer, "cause": delivery.cause})
    return f"{reverse('admin:outbox_dead_letters')}?{query}"
