from importlib import import_module
from os import environ

from django.apps import AppConfig


class LabConfig(AppConfig):
    name = str(__package__)

    def ready(self) -> None:
        import_module(environ["LAB_SYSTEM"])
