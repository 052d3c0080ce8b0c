from django.db import models

from ordering.orders.models import Order


class Parcel(models.Model):
    """An entry of the pack list. It exists from an order's confirmation until its next step."""

    order = models.OneToOneField(Order, models.CASCADE, primary_key=True, related_name="parcel")
    express = models.BooleanField()

    def __str__(self) -> str:
        return f"Parcel {self.pk}"
