"""What the drill, the benchmarks and the tests send to place an order."""

from collections.abc import Mapping
from typing import Any


def order_body(
    copies: Mapping[str, int],
    email: str = "ada@example.com",
    *,
    method: str = "",
    token: str | None = None,
    **fields: Any,
) -> dict[str, Any]:
    """The API's JSON for `copies` by SKU, to be picked up. A `token` means paying by card."""
    payment = {"method": method or ("card" if token else "on_pickup")}
    return {
        "name": "Ada Reader",
        "email": email,
        "delivery": "pickup",
        "accept_terms": True,
        "lines": [{"sku": sku, "quantity": quantity} for sku, quantity in copies.items()],
        "payment": payment if token is None else payment | {"token": token},
        **fields,
    }
