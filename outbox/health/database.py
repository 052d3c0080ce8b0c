"""Whether PostgreSQL can save anything, and what else can be wrong with it."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from django.db import InterfaceError, OperationalError, connection
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from outbox import sql
from outbox.conf import options
from outbox.health.incidents import Problem
from outbox.health.wording import span
from outbox.sql import django_internals, functions
from outbox.sql.deadlines import answer_within
from outbox.sql.sessions import drop_broken_connection
from outbox.sql.transactions import atomic_with_settings, sqlstate

logger = logging.getLogger("outbox")

DATABASE_ERRORS = (OperationalError, InterfaceError)
DISK_FULL, TEMP_FILE_LIMIT = "53100", "53400"
# Seconds for a probe that takes milliseconds. Too low: a busy server is called down. Too high:
# a load balancer gives up first, and learns nothing.
PATIENCE = 3

# All have one key, so that a server which fills its disk and then stops is one incident.
DOWN = Problem(
    "database",
    gettext_noop("PostgreSQL does not answer."),
    gettext_noop(
        "Nothing can be saved or delivered until it does. Start it, and check its disk space and "
        "its log. Every process reconnects by itself."
    ),
)
READ_ONLY = Problem(
    "database",
    gettext_noop("PostgreSQL is read-only."),
    gettext_noop(
        "Nothing can be saved or delivered. Check that the site connects to the primary and not to "
        "a standby, and that `default_transaction_read_only` is off."
    ),
)
FULL = Problem(
    "database",
    gettext_noop("PostgreSQL's disk is full."),
    gettext_noop(
        "Nothing can be saved or delivered. Enlarge the disk or free some space, but delete "
        "nothing from PostgreSQL's own folder. Work resumes by itself."
    ),
)
NO_STANDBY = Problem(
    "database",
    gettext_noop("PostgreSQL is waiting for its synchronous standby."),
    gettext_noop(
        "No write finishes until a standby confirms it. Start the standby, or go on without its "
        "protection by emptying `synchronous_standby_names`."
    ),
)


def translated(outage: Problem) -> Problem:
    """The problems above are constants, and so in English."""
    return replace(outage, summary=_(outage.summary), advice=_(outage.advice))


def outage() -> Problem | None:
    """Why nothing can be saved now, if that is so. Answers in seconds, even of a frozen server."""
    drop_broken_connection()
    # It would wait for a frozen server, and then reconnect and wait as long again.
    django_internals.skip_health_check()
    try:
        with answer_within(PATIENCE):
            [state] = sql.query("health.server", patience=timedelta(seconds=PATIENCE))
            return READ_ONLY if state.read_only else NO_STANDBY if state.no_standby else _full()
    except DATABASE_ERRORS as error:
        return lost(error)


def lost(error: Exception) -> Problem:
    logger.warning("The health check could not read PostgreSQL: %s", error)
    connection.close()
    # With target_session_attrs, libpq hangs up on a read-only server itself, and gives no SQLSTATE.
    if "session is read-only" in str(error):
        return READ_ONLY
    return FULL if sqlstate(error) == DISK_FULL else DOWN


def _full() -> Problem | None:
    try:
        with atomic_with_settings(work_mem="64kB"):
            sql.execute("health.use_disk")
    except OperationalError as error:
        if sqlstate(error) == DISK_FULL:
            return FULL
        if sqlstate(error) != TEMP_FILE_LIMIT:
            raise
    return None


def missing_functions() -> Iterator[Problem]:
    if missing := functions.missing():
        yield Problem(
            "functions",
            ngettext(
                "PostgreSQL lacks %(count)s stored function of the outbox's.",
                "PostgreSQL lacks %(count)s stored functions of the outbox's.",
                len(missing),
            )
            % {"count": len(missing)},
            _("Messages can be neither published nor delivered. Run `manage.py migrate`."),
        )


def long_transactions() -> Iterator[Problem]:
    limit = timedelta(seconds=options().LONG_TRANSACTION)
    if found := sql.query("health.long_transactions", limit=limit):
        oldest, pid = found[0], found[0].pid
        summary = _(
            "A transaction has been open for %(time)s: pid %(pid)s, user %(user)s, application "
            "%(application)s, %(state)s."
        ) % {
            "time": span(oldest.age),
            "pid": pid,
            "user": oldest.user,
            "application": oldest.application or _("unnamed"),
            "state": oldest.state,
        }
        if len(found) > 1:
            summary += " " + _("It is the oldest of %(count)s.") % {"count": len(found)}
        yield Problem(
            "long_transaction",
            summary,
            _(
                "It keeps PostgreSQL from clearing finished deliveries, so delivery slows down. "
                "Let a backup finish. Otherwise end it: `SELECT pg_terminate_backend(%(pid)s);`"
            )
            % {"pid": pid},
            caused_by=("database",),
        )
