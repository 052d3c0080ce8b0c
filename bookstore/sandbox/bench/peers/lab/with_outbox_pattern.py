"""django-outbox-pattern sends over STOMP, and does not wait for the broker to confirm."""

from django_outbox_pattern.models import Published  # type: ignore[import-not-found]


def publish_forward(n: int) -> None:
    Published.objects.create(
        destination="/exchange/out/lab.forward", body={"n": n}, headers={"persistent": "true"}
    )
