from datetime import timedelta

import pytest
from django.contrib.admin.models import LogEntry
from django.urls import reverse

import outbox
from outbox import operations, testing
from outbox.delivery.leases import HeldLease
from outbox.models import Delivery, Message, ProcessedMessage
from outbox.tests.console.staff import target
from outbox.tests.notes import HOUR, Written, dead_letters, deliver, effect, effects, lease, write


@pytest.fixture
def failing(consumer):
    """The numbers to which the consumer "hook" is answered 500."""
    failing = {1}

    @consumer("hook", external=True, backoff=HOUR)
    def send(event: Written):
        if event.n in failing:
            raise outbox.ProviderError("The partner answered 500")
        effect(event)

    return failing


def page(staff, **query):
    return staff.get(reverse("admin:outbox_waiting"), query).text


def test_a_message_that_keeps_failing_is_skipped_from_its_timeline_and_frees_its_key(
    staff, failing
):
    first, _ = write(1, 2, key="a")
    deliver(6)
    timeline = reverse("admin:outbox_timeline", args=[first.correlationid])
    skip = target(staff.get(timeline).text, "Skip…")
    assert "Skip 1 waiting message?" in staff.get(skip).text
    assert staff.post(skip, {"reason": "Phoned them."}).url == timeline
    deliver(2)
    assert effects() == [2]
    skipped = ProcessedMessage.objects.get(outcome="skipped")
    assert str(skipped).endswith(f"Skipped ({staff.name})")
    assert LogEntry.objects.get().change_message.startswith("Skipped 1 waiting message (a)")


def test_retry_now_waits_for_neither_the_backoff_nor_the_circuit(staff, failing):
    write(1, 2, key="a")
    deliver(6)
    failing.clear()
    deliver()
    assert effects() == [] and "The partner answered 500" in page(staff)
    behind = Message.objects.latest("id")
    staff.post(target(page(staff, q=behind.pk), "Retry now"))
    deliver()
    assert effects() == [1, 2]


def test_skipping_all_leaves_what_is_dead_not_due_or_new(staff, broken):
    write(1, 2, key="a")
    deliver()
    write(3)
    write(4, delay=HOUR)
    everything = target(page(staff), "Skip all…")
    write(5)
    staff.post(everything, {"reason": "Not needed."})
    deliver(2)
    assert effects() == [5, 4] and dead_letters().count() == 1


def test_what_no_worker_has_started_is_skipped_and_what_is_running_is_not(staff, broken):
    write(2, 3, key="a")
    [task] = lease()
    staff.post(target(page(staff), "Skip…"), {"reason": "Not needed."})
    testing.work(*task)
    assert effects() == []
    [(_, consumer, id)] = lease()
    HeldLease(id, term=timedelta(minutes=1)).start_batch(consumer)
    answer = staff.post(target(page(staff), "Skip…"), {"reason": "Not needed."}, follow=True)
    assert "those are running now" in answer.text and Delivery.objects.count() == 1


def test_skip_and_retry_still_mean_dead_letters_alone(failing):
    write(1)
    deliver()
    everything = Delivery.objects.all()
    assert (
        operations.skip(everything, author="ada", reason="x") == operations.retry(everything) == 0
    )


def test_a_button_leads_back_to_this_site_only(staff):
    answer = staff.post(reverse("admin:outbox_retry_now") + "?back=//elsewhere.example/")
    assert answer.url == reverse("admin:outbox_waiting")
