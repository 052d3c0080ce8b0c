"""Real servers on loopback, with no Docker and no system packages. Each is a `Process`."""

from bookstore.sandbox.servers.brokers import RabbitMQ, Redis
from bookstore.sandbox.servers.mailpit import Mailpit
from bookstore.sandbox.servers.postgres import PgBouncer, Postgres

__all__ = ["Mailpit", "PgBouncer", "Postgres", "RabbitMQ", "Redis"]
