from django.db import models


class Balance(models.Model):
    card = models.TextField(unique=True)
    points = models.IntegerField(default=0)
