"""Versions side by side, the snapshot, and the catalogue."""

import json
from typing import Literal

import pytest
from django.core import checks
from django.core.management import CommandError, call_command
from django.db import transaction
from pydantic import BaseModel, create_model

import outbox
from outbox import messages, testing
from outbox.contracts import catalogue
from outbox.models import Message
from outbox.tests.notes import Posted, Written, effect, effects, write


def second_version():
    class Numbered(outbox.Event, type="note.written", version=2):
        number: str

        @classmethod
        def upgrade(cls, old: Written):
            return cls(number=f"N-{old.n}")

        def downgrade(self):
            return Written(n=int(self.number.removeprefix("N-")))

    return Numbered


def test_each_consumer_gets_a_fact_once_in_the_version_it_asks_for(consumer):
    numbers = []

    @consumer("old")
    def old(event: Written):
        effect(event)

    write(1, key="k")
    Numbered = second_version()

    @consumer("new", from_start=True)
    def new(event: Numbered):
        numbers.append((event.number, event.envelope.version))

    with transaction.atomic():
        outbox.publish(Numbered(number="N-2"), key="k")
    testing.deliver()
    assert effects() == [1, 2]
    assert numbers == [("N-1", 1), ("N-2", 2)]
    assert checks.run_checks(tags=["outbox"]) == []


def test_a_missing_conversion_fails_the_check():
    class Numbered(outbox.Event, type="note.written", version=2):
        number: str

    @outbox.consumer("old")
    def old(event: Written): ...

    [error] = checks.run_checks(tags=["outbox"])
    assert error.hint == "Define Numbered.downgrade()."


def test_unknown_fields_are_ignored(consumer):
    @consumer("notes")
    def read(event: Written):
        effect(event)

    write(1)
    Message.objects.update(data='{"n": 1, "from_the_future": [1]}')
    testing.deliver()
    assert effects() == [1]


@pytest.fixture
def redeclare(settings, tmp_path):
    """Replace the message `note.listed`, of which a snapshot has been taken."""
    settings.OUTBOX = {"SCHEMAS": tmp_path / "schemas.json"}

    def declare(line=None, keywords=None, **changes):
        messages.declared.pop("note.listed", None)
        line = create_model("Line", __base__=BaseModel, **(line or {"sku": str}))
        fields = {"n": int, "note": (str, ""), "kind": Literal["a", "b"], "lines": list[line]}
        create_model(
            "Listed",
            __base__=outbox.Event,
            __cls_kwargs__={"type": "note.listed", "route_by": ("kind",)} | (keywords or {}),
            **{name: field for name, field in (fields | changes).items() if field},
        )

    declare()
    call_command("outbox_schemas")
    return declare


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"extra": (int, 0)},
        {"line": {"sku": str, "gift": (bool, False)}},
        {"note": (str, "x")},
        {"kind": Literal["a", "b", "c"]},
    ],
)
def test_an_added_optional_field_or_choice_is_accepted(redeclare, change, capsys):
    redeclare(**change)
    call_command("outbox_schemas", check=True)
    assert ("compatible" in capsys.readouterr().out) == bool(change)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"note": None}, "note was removed"),
        ({"note": None, "remark": (str, "")}, "note was removed or renamed"),
        ({"n": str}, "type of n changed"),
        ({"n": int | None}, "type of n changed"),
        ({"kind": Literal["a"]}, "type of kind changed"),
        ({"kind": Literal["a", "c", "d"]}, "type of kind changed"),
        ({"note": (Literal["a", "b"], "a")}, "type of note changed"),
        ({"extra": int}, "extra is newly required"),
        ({"note": str}, "note is newly required"),
        ({"line": {"sku": int}}, "type of lines.sku changed"),
        ({"line": {"sku": str, "gift": bool}}, "lines.gift is newly required"),
        ({"keywords": {"route_by": ()}}, "routing words"),
        ({"keywords": {"version": 2}}, "v1 was removed"),
    ],
)
@pytest.mark.parametrize("check", [True, False])
def test_a_breaking_change_is_refused(redeclare, change, complaint, check):
    redeclare(**change)
    with pytest.raises(CommandError, match=complaint):
        call_command("outbox_schemas", check=check)


def test_a_breaking_change_may_come_as_a_new_version(redeclare, tmp_path):
    second_version()
    call_command("outbox_schemas", check=True)
    del messages.declared["note.written"][1]
    call_command("outbox_schemas", forget=["note.written v1"])
    assert "note.written v2" in json.loads((tmp_path / "schemas.json").read_text())


def test_the_catalogue_lists_each_message_and_goes_stale_with_the_code(settings, tmp_path):
    page = tmp_path / "docs" / "events.md"
    settings.OUTBOX = {"CATALOGUE": page}
    call_command("outbox_catalogue")
    call_command("outbox_catalogue", check=True)

    @outbox.consumer("courier", topic="note.*.express.*")
    def courier(event: Posted): ...

    with pytest.raises(CommandError, match="out of date"):
        call_command("outbox_catalogue", check=True)
    call_command("outbox_catalogue")
    text = page.read_text()
    assert "Event from elsewhere to `courier`." in text
    assert "### note.written v1\n\nA note was written.\n\nEvent from" in text
    assert "- `speed`: `standard` or `express`\n" in text
    assert "- a topic that ends in `.{speed}.{size}`\n" in text
    document = json.loads(page.with_name("asyncapi.json").read_text())
    assert document["channels"]["note.posted.v1"]["address"] == "note.posted.{speed}.{size}"
    assert document["operations"]["courier.receive.note.posted.v1"]["action"] == "receive"


def test_the_catalogue_says_once_what_a_family_of_messages_shares():
    class Lent(outbox.Event, type="loan.lent", keep=outbox.FOREVER):
        card: str
        days: int = 14

    class Recall(outbox.Command, type="loan.recall"):
        card: str
        days: int

    assert (
        "## loan\n\nAll of these have:\n\n- `card`: string\n\n"
        "### loan.lent v1\n\nEvent from elsewhere to no consumer. Kept for good.\n\n"
        "- `days`: integer, optional\n\n"
        "### loan.recall v1\n\nCommand from elsewhere to no consumer.\n\n- `days`: integer\n"
    ) in catalogue.page()
