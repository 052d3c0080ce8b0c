"""The shop that is drilled: both card providers, a warehouse, a partner and an operator's chat."""

import base64
import json
import secrets
from pathlib import Path
from typing import Any

import pika

from bookstore.sandbox.environment import NO_OUTSIDERS
from bookstore.sandbox.faults import Failover
from bookstore.sandbox.processes import HOST, Process, free_port
from bookstore.sandbox.servers.receiver import Receiver
from bookstore.sandbox.warehouse import StackWithWarehouse

# ALERT_SILENCE. With the default, each fault that must raise an alert would take two minutes.
SILENCE = 6


class DrilledShop(StackWithWarehouse):
    """Its two web nodes take new payments at different providers, as midway through a change."""

    def __init__(self, folder: Path) -> None:
        self.partner, self.chat = Receiver(keep_alive=True), Receiver()
        self.partner_secret = f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
        partners = {"partner": {"url": self.partner.url, "secret": self.partner_secret}}
        iyzico_port = free_port()
        env = {
            "TRUSTED_PROXIES": HOST,
            "CURRENCY": "TRY",  # Only in lira are there instalments.
            "CARD_PROVIDER": "stripe",
            "SANDBOX_IYZICO_URL": f"http://{HOST}:{iyzico_port}",
            "PARTNER_WEBHOOKS": json.dumps(partners),
            "ALERT_WEBHOOK_URL": self.chat.url,
            "ALERT_SILENCE": str(SILENCE),
        }
        super().__init__(folder, demo=False, env=NO_OUTSIDERS | env)
        iyzico = self.stand_in("iyzico", "iyzico", iyzico_port)
        second = self.web_node(
            "web-2", CARD_PROVIDER="iyzico", SANDBOX_STRIPE_URL=self.payments.url, WEB_PROCESSES="1"
        )
        self.servers.append(iyzico)
        self.services.append(second)
        self.providers = {"stripe": self.payments, "iyzico": iyzico}
        self.nodes = {"stripe": self.web, "iyzico": second}
        self.failover = Failover(self)

    def stop(self) -> None:
        super().stop()
        self.partner.close()
        self.chat.close()

    def process(self, name: str) -> Process:
        # While there is a standby, it comes after the primary.
        return next(process for process in self.processes if process.name == name)

    def incidents(self) -> list[dict[str, Any]]:
        with self.web.client() as client:
            token = {"Authorization": f"Bearer {self.env['METRICS_TOKEN']}"}
            return list(client.get("/status", headers=token).json()["problems"])

    def report_arrival(self, sku: str, copies: int) -> None:
        """As a warehouse does when copies come in."""
        attributes = {
            "specversion": "1.0",
            "id": f"arrival-{sku}",
            "source": "warehouse",
            "type": (kind := "warehouse.stock_received"),
        }
        properties = pika.BasicProperties(
            content_type="application/json",
            headers={f"ce-{name}": value for name, value in attributes.items()},
            delivery_mode=pika.DeliveryMode.Persistent,
        )
        body = json.dumps({"sku": sku, "quantity": copies})
        with pika.BlockingConnection(pika.ConnectionParameters(HOST, self.rabbitmq.port)) as broker:
            channel = broker.channel()
            channel.confirm_delivery()
            channel.basic_publish("warehouse", kind, body, properties, mandatory=True)
