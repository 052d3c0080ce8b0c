from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("orders", "0007_preorders_and_condition"),
    ]

    operations = [
        migrations.AddField(
            model_name="order",
            name="discount_code",
            field=models.CharField(
                blank=True, db_default="", default="", max_length=40, verbose_name="discount code"
            ),
        ),
        migrations.AlterField(
            model_name="order",
            name="status",
            field=models.CharField(
                choices=[
                    ("payment_pending", "Checking payment"),
                    ("action_required", "Awaiting card payment"),
                    ("awaiting_transfer", "Awaiting bank transfer"),
                    ("confirmed", "Confirmed"),
                    ("packed", "Packed"),
                    ("shipped", "Shipped"),
                    ("collected", "Collected"),
                    ("cancelled", "Cancelled"),
                ],
                max_length=20,
                verbose_name="status",
            ),
        ),
        migrations.AlterModelOptions(
            name="orderline",
            options={
                "ordering": ["id"],
                "verbose_name": "order line",
                "verbose_name_plural": "order lines",
            },
        ),
    ]
