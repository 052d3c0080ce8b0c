from django.db import models


class Visit(models.Model):
    card = models.TextField()
