from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("orders", "0008_discount_code")]

    operations = [
        migrations.AddIndex("order", models.Index(fields=["status", "id"], name="order_by_state")),
        migrations.AddIndex(
            "order", models.Index(fields=["delivery", "id"], name="order_by_delivery")
        ),
        migrations.AddIndex(
            "order", models.Index(fields=["payment_method", "id"], name="order_by_payment_method")
        ),
        migrations.AddIndex(
            "order",
            models.Index(fields=["id"], condition=models.Q(paid_at=None), name="order_not_paid"),
        ),
        migrations.AddIndex("order", models.Index(fields=["placed_at"], name="order_by_time")),
        migrations.RemoveIndex("order", "order_by_status"),
    ]
