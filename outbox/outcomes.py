"""What a handler raises to say what should happen to its message."""

from datetime import timedelta


class Retry(Exception):
    """Try again after a backoff, at the cost of an attempt. Any other exception means the same."""


class Never(Exception):
    """No retry can help: the delivery becomes a dead letter at once."""


class Later(Exception):
    """Not yet: try again after `delay`, at no cost. The key stays held meanwhile."""

    def __init__(self, delay: timedelta) -> None:
        super().__init__(delay)
        self.delay = delay


class ProviderDown(Exception):
    """The outside service failed. This costs an attempt only while it serves other calls."""

    def __init__(self, reason: str = "", *, retry_after: timedelta | None = None) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class CircuitOpen(ProviderDown):
    """The call was not made, because its provider is known to be down."""


class TimeLimit(BaseException):
    """Interrupts a handler. It is no Exception, so that `except Exception` cannot swallow it."""


PROVIDER_FAILURES = (ProviderDown, ConnectionError, TimeoutError, TimeLimit)
