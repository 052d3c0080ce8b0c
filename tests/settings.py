"""The sandbox's settings. The fixtures in conftest.py put in the addresses of real servers."""

import os

from bookstore.sandbox.environment import NO_OUTSIDERS, PLACEHOLDERS

os.environ.update(PLACEHOLDERS | NO_OUTSIDERS, DJANGO_SETTINGS_MODULE=__name__)

from bookstore.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
