#!/usr/bin/env python
"""Django's commands, against the shop that the environment describes. Locally, use ./dev."""

import os

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bookstore.settings")
    execute_from_command_line()
