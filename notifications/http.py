"""One POST to a provider, with its outages told apart from its answers."""

from datetime import timedelta
from typing import Any

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

import outbox

TIMEOUT_SECONDS = 10


def post(provider: str, url: str, **request: Any) -> requests.Response:
    """Returns the answer with its body unread, for the caller to close. Follows no redirect."""
    try:
        response = requests.post(
            url, timeout=TIMEOUT_SECONDS, allow_redirects=False, stream=True, **request
        )
    except requests.RequestException as error:
        # The error's own text quotes the URL, which may hold a secret.
        raise outbox.ProviderDown(f"{provider} gave no answer: {type(error).__name__}") from None
    if response.status_code == 429 or response.status_code >= 500:
        response.close()
        raise outbox.ProviderDown(
            f"{provider} answered {response.status_code}", retry_after=_retry_after(response)
        )
    return response


def _retry_after(response: requests.Response) -> timedelta | None:
    try:
        seconds = Retry().parse_retry_after(response.headers.get("Retry-After", ""))
    except InvalidHeader:
        return None
    return timedelta(seconds=seconds)
