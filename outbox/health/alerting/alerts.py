"""Telling people once when an incident starts and once when it ends.

An Alert row lasts from an incident's first sighting until every channel has had the all-clear.
A channel that fails is tried again at the next check, without repeating the others.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from outbox.conf import options
from outbox.health import checks, history
from outbox.health.alerting import channels
from outbox.health.incidents import Problem
from outbox.health.models import Alert
from outbox.health.queues import queues
from outbox.health.wording import span

# How long the symptoms of an incident may outlast it, as a backlog does, before they count as an
# incident of their own. The all-clear waits for them meanwhile.
RECOVERY = timedelta(minutes=2)
# An all-clear that a channel has not taken by then is of no more use.
GIVE_UP = timedelta(days=1)


def update(incidents: list[Problem], undecided: Iterable[str] = ()) -> None:
    """Bring the alerts in line with the present incidents. One process at a time may call this.

    `undecided` has the keys of problems that cannot be seen now, but may not have ended.
    """
    time, silence = history.now(), timedelta(seconds=options().SILENCE)
    alerts = _note(incidents, undecided, time)
    absent = [alert for alert in alerts.values() if alert.seen_at < time]
    recovering = [alert for alert in absent if alert.was_due and time - alert.seen_at < RECOVERY]
    due, awaited = [], []
    for incident in incidents:
        alert = alerts[incident.key]
        if not alert.was_due and (causes := [one for one in recovering if one.explains(incident)]):
            awaited += causes
        # Waiting at both ends keeps a restart, or a figure that hovers at its limit, from alerting.
        elif time - alert.since >= silence:
            due.append((alert, incident))
    _announce(due)
    _clear([one for one in absent if time - one.seen_at >= silence / 3 and one not in awaited])
    over = [one.key for one in absent if not _owed(one) or time - one.seen_at > GIVE_UP]
    Alert.objects.filter(key__in=over).delete()


def _note(incidents: list[Problem], undecided: Iterable[str], time: datetime) -> dict[str, Alert]:
    """Every alert by its key. Those whose problem goes on are marked as seen at `time`."""
    # The clock may have been set back.
    Alert.objects.filter(since__gt=time).update(since=time)
    Alert.objects.filter(seen_at__gt=time).update(seen_at=time)
    alerts = {alert.key: alert for alert in Alert.objects.all()}
    # Beat's task comes every tenth tick, however short the silence.
    unwatched = timedelta(seconds=max(4 * options().SILENCE, 30 * options().TICK))
    for incident in incidents:
        alert = alerts.setdefault(incident.key, Alert(key=incident.key, since=time, seen_at=time))
        if not alert.told:
            alert.summary = incident.summary
            # Nobody was watching, perhaps because the whole site was off. It gets time to start.
            if time - alert.seen_at > unwatched:
                alert.since = time
        alert.symptoms = sorted({*alert.symptoms, *(one.key for one in incident.symptoms)})
        alert.seen_at = time
        alert.save()
    # A problem that has become the symptom of a greater one has not ended.
    symptoms = {symptom.key for incident in incidents for symptom in incident.symptoms}
    for key in alerts.keys() & {*symptoms, *undecided}:
        if alerts[key].was_due:
            alerts[key].seen_at = time
            alerts[key].save()
    return alerts


def _announce(due: list[tuple[Alert, Problem]]) -> None:
    untold: dict[str, list[tuple[Alert, Problem]]] = {}
    for alert, incident in due:
        for channel in channels.hearing_of(incident):
            if channel not in alert.told:
                untold.setdefault(channel, []).append((alert, incident))
    for channel, unsent in untold.items():
        # As with one email to several, an address that is refused must not repeat it for the rest.
        taken = False
        for language, to in channels.by_language(channel).items():
            with translation.override(language):
                incidents = _reworded([incident for _alert, incident in unsent])
                taken |= channels.announce(channel, incidents, to)
            for (alert, _incident), worded in zip(unsent, incidents, strict=True):
                alert.summaries[language] = worded.summary
        for alert, _incident in unsent:
            alert.missed = [other for other in alert.missed if other != channel]
            (alert.told if taken else alert.missed).append(channel)
            alert.save()


def _reworded(incidents: list[Problem]) -> list[Problem]:
    """A check words what it finds, so for another language than the site's it is run again."""
    if translation.get_language() == settings.LANGUAGE_CODE.lower():
        return incidents
    found = {incident.key: incident for incident in checks.incidents(queues())}
    return [found.get(incident.key, incident) for incident in incidents]


def _clear(ended: list[Alert]) -> None:
    for channel in dict.fromkeys(channel for alert in ended for channel in _owed(alert)):
        unsent = [alert for alert in ended if channel in _owed(alert)]
        taken = False
        for language, to in channels.by_language(channel).items():
            with translation.override(language):
                paragraphs = [_all_clear(alert, channel, language) for alert in unsent]
                taken |= channels.send(channel, _("Resolved"), paragraphs, to)
        if taken:
            for alert in unsent:
                (alert.told if channel in alert.told else alert.missed).remove(channel)
                alert.save()


def _owed(alert: Alert) -> list[str]:
    """The channels that have yet to hear of its end."""
    return list(filter(channels.is_set_up, [*alert.told, *alert.missed]))


def _all_clear(alert: Alert, channel: str, language: str) -> list[str]:
    lasted = span(alert.seen_at - alert.since)
    text = _("It ended %(time)s after it was noticed.") % {"time": lasted}
    if channel not in alert.told:
        text += " " + _("The alert could not be sent to you at the time.")
    return [alert.summaries.get(language, alert.summary), text]


def adopt(summary: str, told: Iterable[str], lasted: timedelta) -> None:
    """Record that PostgreSQL's own alert was due, so that it gets its all-clear."""
    time, told = history.now(), list(told)
    missed = [channel for channel in channels.configured() if channel not in told]
    fields = {"summary": summary, "since": time - lasted, "seen_at": time}
    Alert.objects.get_or_create(key="database", defaults=fields | {"told": told, "missed": missed})
