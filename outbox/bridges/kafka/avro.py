"""Avro values in Confluent's framing: a zero byte, the schema's id in a registry, the data."""

import asyncio
import io
import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote, urlsplit

import fastavro
import httpx2
from confluent_kafka.schema_registry import Schema, SchemaRegistryClient
from confluent_kafka.schema_registry.error import SchemaRegistryError
from pydantic import SecretStr
from pydantic_core import to_json

from outbox.bridges.cloud_events import Unreadable
from outbox.bridges.kafka import avro_schemas
from outbox.messages import Payload
from outbox.outcomes import Never, ProviderDown

FRAME = struct.Struct(">bi")
# Seconds for each step of a request to the registry.
TIMEOUT = 5
# A registry's code, and that of confluent-kafka's mock://. A plain 404 means a wrong URL.
NO_SUCH_SCHEMA = (40403, 40400)


class Registry:
    def __init__(self, url: SecretStr) -> None:
        parts = urlsplit(url.get_secret_value())
        self._host = parts.netloc.rpartition("@")[2]
        # The login goes apart from the URL, which the client logs.
        config = {"url": parts._replace(netloc=self._host).geturl()}
        if parts.username:
            config["basic.auth.user.info"] = unquote(f"{parts.username}:{parts.password or ''}")
        self.client = SchemaRegistryClient.new_client(
            {**config, "timeout": TIMEOUT, "max.retries": 0}
        )
        self._writers: dict[tuple[str, type[Payload]], asyncio.Task[tuple[bytes, Any]]] = {}
        self._readers: dict[int, Any] = {}

    async def encode(self, event: Payload, topic: str) -> bytes:
        """Registers the schema on first use, with one request for all the calls that need it."""
        key = (topic, type(event))
        task = self._writers.get(key)
        if task is None or (task.done() and (task.cancelled() or task.exception())):
            task = self._writers[key] = asyncio.create_task(asyncio.to_thread(self._register, *key))
        frame, schema = task.result() if task.done() else await asyncio.shield(task)
        data = event.model_dump(mode="json", by_alias=True, round_trip=True)
        fastavro.schemaless_writer(body := io.BytesIO(), schema, data)
        return frame + body.getvalue()

    def to_json(self, value: bytes) -> bytes:
        """Raises Unreadable if the fault is the value's, and ProviderDown if the registry's."""
        if len(value) < FRAME.size or value[0] != 0:
            raise Unreadable("It is not Avro in Confluent's framing.")
        _, id = FRAME.unpack_from(value)
        # A registry may refuse to look such an id up, which would pass for an outage without end.
        if id < 0:
            raise Unreadable("Its schema id is negative.")
        if id not in self._readers:
            self._readers[id] = self._fetch(id)
        try:
            body = io.BytesIO(value[FRAME.size :])
            return to_json(fastavro.schemaless_reader(body, self._readers[id], None))
        except Exception as error:  # Damaged data fails in many ways.
            raise Unreadable(f"It does not fit Avro schema {id}: {type(error).__name__}") from None

    def _register(self, topic: str, cls: type[Payload]) -> tuple[bytes, Any]:
        try:
            schema = avro_schemas.of_class(cls)
        except avro_schemas.NoAvroSchema as error:
            raise Never(str(error)) from None
        # Confluent's TopicRecordNameStrategy, since one topic carries many types.
        subject = f"{topic}-{schema['namespace']}.{schema['name']}"
        with self._asking():
            id = self.client.register_schema(subject, Schema(json.dumps(schema), "AVRO"))
        return FRAME.pack(0, id), fastavro.parse_schema(schema)

    def _fetch(self, id: int) -> Any:
        with self._asking():
            try:
                text = self.client.get_schema(id).schema_str
            except SchemaRegistryError as error:
                if error.error_code in NO_SUCH_SCHEMA:
                    raise Unreadable(f"The registry has no schema {id}.") from None
                raise
        try:
            return fastavro.parse_schema(json.loads(text or ""))
        except Exception:
            raise Unreadable(f"Schema {id} is not an Avro schema that stands alone.") from None

    @contextmanager
    def _asking(self) -> Iterator[None]:
        name = f"The schema registry at {self._host}"
        try:
            yield
        except SchemaRegistryError as error:
            raise ProviderDown(f"{name} answered: {error}") from None
        except (httpx2.HTTPError, json.JSONDecodeError) as error:
            raise ProviderDown(f"{name} gave no answer: {type(error).__name__}") from None
