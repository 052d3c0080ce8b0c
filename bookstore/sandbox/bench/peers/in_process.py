"""python -m ...in_process BUYER BOOKS: median seconds, in whichever shop the settings name."""

import json
import statistics
import sys
from collections import defaultdict

import django
from django.test import Client
from django.utils.module_loading import import_string

from bookstore.sandbox.bench.browsing import Answer, Buyer
from bookstore.sandbox.bench.measuring import seconds
from bookstore.sandbox.processes import HOST

WARM_UP = 10


def main(kind: type[Buyer], books: list[tuple[int, str]]) -> dict[str, float]:
    client = Client(enforce_csrf_checks=True, SERVER_NAME=HOST)

    def site(method: str, path: str, body: str, headers: dict[str, str]) -> Answer:
        client.cookies.clear()  # Each buyer has their own.
        answer = client.generic(method, path, body, headers["Content-Type"], headers=headers)
        cookies = [cookie.OutputString() for cookie in answer.cookies.values()]
        return Answer(answer.status_code, answer.get("Location", ""), cookies, answer.text)

    times = defaultdict(list)
    for book in books:
        buyer = kind(site, *book)
        times["a book page"].append(seconds(buyer.look))
        buyer.fill_in()
        times["an order"].append(seconds(buyer.order))
        buyer.read_receipt()
    return {what: statistics.median(took[WARM_UP:]) for what, took in times.items()}


if __name__ == "__main__":
    django.setup()
    print(json.dumps(main(import_string(sys.argv[1]), json.loads(sys.argv[2]))))
