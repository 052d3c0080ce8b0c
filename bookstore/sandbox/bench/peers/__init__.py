"""The outbox and the shop beside their peers, on the same work, Python and servers."""

PARTS = {
    "queues": "queues.handling",
    "calls": "queues.calls",
    "forwarding": "queues.forwarding",
    "shop": "shops.selling",
}
