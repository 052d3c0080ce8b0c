import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("notifications", "0007_books_dropped"),
    ]

    operations = [
        migrations.CreateModel(
            name="LanguageChoice",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("language", models.CharField(max_length=10)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AlterModelOptions(
            name="notification",
            options={
                "ordering": ("id",),
                "verbose_name": "notification",
                "verbose_name_plural": "refused emails and texts",
            },
        ),
        migrations.AlterField(
            model_name="notification",
            name="channel",
            field=models.CharField(
                choices=[("email", "Email"), ("sms", "Text message")],
                max_length=10,
                verbose_name="channel",
            ),
        ),
        migrations.AlterField(
            model_name="notification",
            name="kind",
            field=models.CharField(
                choices=[
                    ("awaiting_transfer", "How to pay"),
                    ("action_required", "Approve the payment"),
                    ("confirmed", "Confirmation"),
                    ("rescheduled", "New release date"),
                    ("books_dropped", "Books dropped"),
                    ("packed", "Ready to collect"),
                    ("shipped", "Shipped"),
                    ("collected", "Collected"),
                    ("cancelled", "Cancellation"),
                    ("paid_late", "Late payment"),
                    ("refunded", "Refund"),
                    ("refund_failed", "Failed refund"),
                    ("corrected", "Correction"),
                    ("return_declared", "Receipt for a withdrawal"),
                    ("document", "Invoice or credit note"),
                    ("links", "Links to orders"),
                ],
                max_length=20,
                verbose_name="kind",
            ),
        ),
    ]
