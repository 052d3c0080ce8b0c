"""Words that other packages show to staff, and have no Turkish for.

Nothing imports this. Marking them here puts them into the shop's translations.
"""

from django.utils.translation import gettext_noop

WORDS = (
    # django-celery-results
    gettext_noop("Task Name"),
    gettext_noop("Task State"),
    gettext_noop("Worker"),
    gettext_noop("Worker that executes the task"),
    gettext_noop("Text of the traceback if the task generated one"),
    # django-axes
    gettext_noop("access failure"),
    gettext_noop("access failures"),
    gettext_noop("Access lock out"),
    gettext_noop("Locked Out"),
    gettext_noop("User Agent"),
)
