import threading
from datetime import timedelta

import pytest
from celery import Celery

from outbox import operations, testing
from outbox.circuits import Circuit
from outbox.health.alerting.watch import Watch
from outbox.health.models import Alert
from outbox.models import Delivery
from outbox.tests.health.signs import accept, alive, hang_up, later, refuse
from outbox.tests.notes import dead_letters, deliver, in_thread, lease, write
from outbox.tests.servers import RabbitMQ

OPERATOR = "operator@example.com"


@pytest.fixture(autouse=True)
def channels(consumer, configure, mailoutbox, chat):
    configure(ALERT_EMAILS=[OPERATOR], ALERT_WEBHOOK=chat.url)
    alive("beat")


def celery_app(url):
    # The environment's CELERY_BROKER_URL would take the place of a plain broker_url.
    options = {"broker_write_url": url, "broker_transport_options": {"max_retries": 0}}
    return Celery(set_as_current=False, fixups=[], changes=options)


@pytest.fixture
def app(redis):
    return celery_app(redis.url())


@pytest.fixture
def no_broker(refusing_port):
    return celery_app(f"redis://127.0.0.1:{refusing_port}")


def watch_for(seconds, *watches, **state):
    for _ in range(seconds // 10):
        later(10, **state)
        for watch in watches:
            assert watch.check()


def subjects(mailoutbox):
    return [email.subject for email in mailoutbox if OPERATOR in email.to]


def labels(chat):
    return [text.split()[0] for text in chat.texts]


def test_a_problem_is_told_once_when_it_starts_and_once_when_it_ends(
    consumer, app, mailoutbox, chat
):
    consumer("notes")(refuse)
    write(1)
    deliver()
    watch_for(60, Watch(app), Watch(app))
    write(2)
    deliver()
    watch_for(60, Watch(app))
    assert subjects(mailoutbox) == ["Problem: notes has 1 dead letter."]
    assert "retry or skip" in mailoutbox[0].body

    operations.skip(dead_letters(), author="ada", reason="Not wanted.")
    watch_for(60, Watch(app), Watch(app))
    assert subjects(mailoutbox)[1:] == ["Resolved: notes has 1 dead letter."]
    assert labels(chat) == ["Problem", "Resolved"]
    assert not Alert.objects.exists()


def test_watchers_that_check_together_send_one_alert(app, mailoutbox):
    later(60, running=())
    Watch(app).check()
    later(35, running=())
    barrier = threading.Barrier(4)
    threads = [in_thread(lambda: (barrier.wait(), Watch(app).check())) for _ in range(4)]
    for thread in threads:
        thread.join()
    assert len(subjects(mailoutbox)) == 1


def test_starting_after_a_night_off_raises_no_alarm(app, mailoutbox):
    watch_for(50, Watch(app), running=())  # The site was stopped with a problem half noticed.
    later(8 * 3600, running=())
    watch_for(30, Watch(app), running=())
    watch_for(60, Watch(app))
    assert subjects(mailoutbox) == []


def test_a_figure_that_hovers_at_its_limit_is_one_problem(consumer, app, mailoutbox):
    consumer("notes", alert_depth=1)(accept)
    write(1, 2)
    watch_for(50, watch := Watch(app))
    deliver()
    later(8)
    watch.check()
    write(3, 4)
    watch_for(50, watch)
    assert len(subjects(mailoutbox)) == 1


def test_a_channel_that_fails_is_tried_again_and_the_other_is_not_repeated(app, mailoutbox, chat):
    chat.status = 500
    watch_for(100, Watch(app), running=())
    assert (len(subjects(mailoutbox)), chat.texts) == (1, [])
    chat.status = 200
    watch_for(20, Watch(app), running=())
    assert (len(subjects(mailoutbox)), labels(chat)) == (1, ["Problem"])


def test_while_mail_is_down_the_chat_is_told_and_mail_hears_afterwards(
    app, chat, settings, refusing_port, mailoutbox
):
    usual, settings.EMAIL_PORT = settings.EMAIL_BACKEND, refusing_port
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    watch_for(80, Watch(app), running=())
    watch_for(30, Watch(app))
    assert labels(chat) == ["Problem", "Resolved"]
    settings.EMAIL_BACKEND = usual
    watch_for(30, Watch(app))
    [email] = mailoutbox
    assert email.subject.startswith("Resolved") and "could not be sent to you" in email.body
    assert len(chat.texts) == 2 and not Alert.objects.exists()


@pytest.fixture
def stopped_workers(consumer, app, mailoutbox):
    """Two pools have stopped with work waiting, and that has been announced."""
    consumer("mail", external=True, alert_after=timedelta(minutes=1))(accept)
    consumer("notes")(accept)
    write(1)
    lease()
    watch_for(200, Watch(app), running=["relay"], stopped=["database", "external"])
    assert subjects(mailoutbox) == [
        "Problem: The workers of the database and external pools do not answer."
    ]


def test_one_cause_is_one_alert_with_its_symptoms_and_one_all_clear(
    stopped_workers, app, mailoutbox
):
    assert "- No tick from beat" in mailoutbox[0].body
    assert "- mail has no worker" in mailoutbox[0].body
    # One pool is slow to start, and then the backlog takes a while.
    watch_for(50, Watch(app), running=["beat", "relay"], stopped=["external"])
    watch_for(50, Watch(app), running=["beat", "relay"])
    assert len(mailoutbox) == 1
    deliver()
    watch_for(30, Watch(app), running=["beat", "relay"])
    assert [subject.split(":")[0] for subject in subjects(mailoutbox)] == ["Problem", "Resolved"]


def test_a_symptom_that_outlasts_its_cause_gets_an_alert_of_its_own(
    stopped_workers, app, mailoutbox
):
    watch_for(140, Watch(app), running=["beat", "relay"], stopped=["external"])
    assert subjects(mailoutbox)[1].startswith("Problem: No worker of the external pool answers.")
    assert subjects(mailoutbox)[2].startswith("Resolved: The workers")


def test_a_problem_has_not_ended_by_becoming_a_symptom(app, no_broker, chat):
    watch_for(80, Watch(app), running=())
    watch_for(80, Watch(no_broker), running=())
    assert labels(chat) == ["Problem", "Problem"]


@pytest.mark.parametrize("stopped", [["database"], []], ids=["its pool", "its queue alone"])
def test_pausing_a_consumer_does_not_resolve_its_lack_of_a_worker(consumer, app, chat, stopped):
    consumer("notes")(accept)
    write(1)
    lease()
    watch_for(90, Watch(app), stopped=stopped)
    operations.pause("notes")
    watch_for(60, Watch(app), stopped=stopped)
    operations.resume("notes")
    lease()
    watch_for(60, Watch(app), stopped=stopped)
    assert labels(chat) == ["Problem"]
    deliver()
    watch_for(20, Watch(app))
    assert labels(chat) == ["Problem", "Resolved"]


def test_only_a_call_that_succeeds_gives_a_provider_the_all_clear(consumer, app, chat):
    consumer("mail", external=True)(hang_up)
    write(*range(5))
    deliver()
    watch_for(50, Watch(app))
    Delivery.objects.all().delete()
    watch_for(50, Watch(app))
    assert labels(chat) == ["Problem"] and "Its &lt;key&gt; was refused." in chat.texts[0]
    with Circuit("mail").call():
        pass
    watch_for(20, Watch(app))
    assert labels(chat) == ["Problem", "Resolved"]


def test_a_consumer_names_who_else_is_told_of_its_dead_letters(consumer, app, mailoutbox):
    consumer("notes", dead_letter_emails=["ada@example.com", OPERATOR])(refuse)
    consumer("others")(refuse)
    write(1)
    deliver()
    watch_for(60, Watch(app))
    operations.skip(dead_letters(), author="ada", reason="Not wanted.")
    watch_for(30, Watch(app))
    hers = [email for email in mailoutbox if email.to == ["ada@example.com"]]
    assert [email.subject for email in hers] == [
        "Problem: notes has 1 dead letter.",
        "Resolved: notes has 1 dead letter.",
    ]
    assert "others" not in hers[0].body and len(subjects(mailoutbox)) == 2
    with pytest.raises(ValueError, match="list of addresses"):
        consumer("typo", dead_letter_emails="ada@example.com, bob@example.com")(refuse)


@pytest.mark.parametrize("told_before", [False, True])
def test_a_dead_relay_is_told_once_although_the_clock_is_set_back(app, chat, told_before):
    alive("relay")
    watch_for(80 if told_before else 10, Watch(app))
    testing.advance(timedelta(minutes=-3))
    watch_for(60, Watch(app))
    assert labels(chat) == ["Problem"] and "relay" in chat.texts[0]
    watch_for(200, Watch(app))  # The clock passes the last heartbeat again.
    assert labels(chat) == ["Problem"]


def test_a_broker_that_is_down_is_named(no_broker, mailoutbox):
    watch_for(40, Watch(no_broker))
    assert subjects(mailoutbox) == ["Problem: The broker does not answer."]


def sit_out_an_outage(watches, database_down, configure):
    configure(SILENCE=0.1)
    with database_down():
        for watch in [*watches, *watches]:
            assert not watch.check()
            watch.outage.announce_if_it_lasts(threading.Event())
    configure(SILENCE=30)


@pytest.mark.parametrize("sender_survives", [True, False])
def test_several_watchers_report_postgresql_once(
    app, mailoutbox, chat, database_down, configure, sender_survives
):
    watches = [Watch(app), Watch(app)]
    sit_out_an_outage(watches, database_down, configure)
    assert subjects(mailoutbox) == ["Problem: PostgreSQL does not answer."]
    watch_for(40, *(watches if sender_survives else watches[1:]))
    assert subjects(mailoutbox)[1:] == ["Resolved: PostgreSQL does not answer."]
    assert labels(chat) == ["Problem", "Resolved"]

    sit_out_an_outage(watches[1:], database_down, configure)
    assert len(subjects(mailoutbox)) == 3
    watch_for(10, watches[1])


@pytest.mark.extra
def test_watchers_agree_through_rabbitmq_too(tmp_path, mailoutbox, database_down, configure):
    with RabbitMQ(tmp_path) as rabbitmq:
        watches = [Watch(celery_app(rabbitmq.url())) for _ in range(2)]
        sit_out_an_outage(watches, database_down, configure)
        watch_for(40, watches[1])
    assert [subject.split(":")[0] for subject in subjects(mailoutbox)] == ["Problem", "Resolved"]


def test_postgresql_is_reported_while_the_broker_is_down_too(
    no_broker, mailoutbox, database_down, configure
):
    sit_out_an_outage([watch := Watch(no_broker)], database_down, configure)
    watch_for(20, watch)
    assert [subject.split(":")[0] for subject in subjects(mailoutbox)] == ["Problem", "Resolved"]


def test_a_database_that_is_back_in_time_raises_no_alarm(app, mailoutbox):
    Watch(app).outage.announce_if_it_lasts(threading.Event())
    assert subjects(mailoutbox) == []


def language_of(address):
    return {"ayse@example.com.tr": "tr"}[address]  # It fails for the operator.


def test_each_reader_is_told_in_their_own_language(consumer, configure, app, mailoutbox, chat):
    turkish = "ayse@example.com.tr"
    configure(ALERT_EMAILS=[OPERATOR, turkish], ALERT_LANGUAGE=f"{__name__}.language_of")
    consumer("notes")(refuse)
    write(1)
    deliver()
    watch_for(60, Watch(app))
    operations.skip(dead_letters(), author="ada", reason="Not wanted.")
    watch_for(60, Watch(app))
    assert [(email.to, email.subject) for email in mailoutbox] == [
        ([OPERATOR], "Problem: notes has 1 dead letter."),
        ([turkish], "Sorun: notes için 1 başarısız mesaj var."),
        ([OPERATOR], "Resolved: notes has 1 dead letter."),
        ([turkish], "Çözüldü: notes için 1 başarısız mesaj var."),
    ]
    assert labels(chat) == ["Problem", "Resolved"]
