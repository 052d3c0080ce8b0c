import argparse
import threading
from pathlib import Path

from bookstore.sandbox.provider import webhooks
from bookstore.sandbox.provider.server import Provider
from bookstore.sandbox.provider.store import Store

parser = argparse.ArgumentParser(description="The sandbox's payment provider, on loopback.")
parser.add_argument("--port", type=int, required=True)
parser.add_argument("--data", type=Path, required=True, help="the folder that keeps its ledger")
parser.add_argument("--webhook-url", default="", help="where to send webhooks")
options = parser.parse_args()

options.data.mkdir(parents=True, exist_ok=True)
store = Store(options.data / "provider.sqlite3")
if url := options.webhook_url:
    threading.Thread(target=webhooks.send_forever, args=[store, url], daemon=True).start()
Provider(options.port, store).serve_forever()
