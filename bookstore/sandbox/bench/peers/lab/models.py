from django.db import models


class Effect(models.Model):
    """What every handler writes."""

    n = models.IntegerField()
    sent = models.FloatField()
    done = models.FloatField()


class Handled(models.Model):
    """For the systems that may deliver twice and keep no such record themselves."""

    n = models.IntegerField(primary_key=True)
