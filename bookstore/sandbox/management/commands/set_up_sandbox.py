import os
from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand, call_command

from bookstore.sandbox import demo


class Command(BaseCommand):
    help = "Migrate the local shop and create its admin. `up` runs this."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="give an empty shop some books")

    def handle(self, *args: Any, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        if not User.objects.filter(is_superuser=True).exists():
            password = os.environ["SANDBOX_ADMIN_PASSWORD"]
            User.objects.create_superuser("admin", "admin@example.com", password)
        demo.open_shop()
        if options["demo"]:
            demo.load()
