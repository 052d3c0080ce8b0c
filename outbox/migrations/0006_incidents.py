import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models

from outbox.migrations._locking import lock


class Migration(migrations.Migration):
    dependencies = [
        ("outbox", "0005_edits_and_outcomes"),
    ]

    operations = [
        lock("alert", "circuitstate"),
        migrations.CreateModel(
            name="PauseReason",
            fields=[
                ("consumer", models.TextField(db_collation="C", primary_key=True, serialize=False)),
                ("reason", models.TextField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Unanswered",
            fields=[
                ("name", models.TextField(db_collation="C", primary_key=True, serialize=False)),
                ("since", models.DateTimeField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="alert",
            name="missed",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), db_default=[], default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="alert",
            name="symptoms",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), db_default=[], default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="circuitstate",
            name="reason",
            field=models.TextField(blank=True, db_default=""),
        ),
        migrations.AlterModelOptions(
            name="delivery",
            options={
                "default_permissions": ("view",),
                "permissions": (
                    ("retry_delivery", "Can retry a dead letter"),
                    ("skip_delivery", "Can skip a dead letter"),
                    ("edit_delivery", "Can edit a dead letter's payload"),
                ),
                "verbose_name": "delivery",
                "verbose_name_plural": "deliveries",
            },
        ),
        migrations.AlterModelOptions(
            name="failure",
            options={
                "default_permissions": ("view",),
                "verbose_name": "failure",
                "verbose_name_plural": "failures",
            },
        ),
        migrations.AlterModelOptions(
            name="message",
            options={
                "default_permissions": ("view",),
                "verbose_name": "message",
                "verbose_name_plural": "messages",
            },
        ),
        migrations.AlterModelOptions(
            name="processedmessage",
            options={
                "default_permissions": ("view",),
                "verbose_name": "processed message",
                "verbose_name_plural": "processed messages",
            },
        ),
        migrations.AlterModelOptions(
            name="subscription",
            options={
                "default_permissions": ("view",),
                "permissions": (("pause_subscription", "Can pause and resume a consumer"),),
                "verbose_name": "consumer",
                "verbose_name_plural": "consumers",
            },
        ),
        migrations.AddField(
            model_name="alert",
            name="summaries",
            field=models.JSONField(db_default={}, default=dict),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="attempts",
            field=models.IntegerField(db_default=0, verbose_name="attempts"),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="cause",
            field=models.TextField(blank=True, db_default="", verbose_name="cause"),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="consumer",
            field=models.TextField(db_collation="C", verbose_name="consumer"),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="due_at",
            field=models.DateTimeField(verbose_name="due at"),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="message",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="deliveries",
                to="outbox.message",
                verbose_name="message",
            ),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="since",
            field=models.DateTimeField(verbose_name="since"),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="state",
            field=models.TextField(
                choices=[
                    ("delayed", "Delayed"),
                    ("ready", "Ready"),
                    ("parked", "Waiting behind its key"),
                    ("retrying", "Waiting to retry"),
                    ("dead", "Dead letter"),
                ],
                verbose_name="state",
            ),
        ),
        migrations.AlterField(
            model_name="failure",
            name="attempt",
            field=models.IntegerField(blank=True, null=True, verbose_name="attempt"),
        ),
        migrations.AlterField(
            model_name="failure",
            name="cause",
            field=models.TextField(verbose_name="cause"),
        ),
        migrations.AlterField(
            model_name="failure",
            name="consumer",
            field=models.TextField(db_collation="C", verbose_name="consumer"),
        ),
        migrations.AlterField(
            model_name="failure",
            name="error",
            field=models.TextField(blank=True, verbose_name="error"),
        ),
        migrations.AlterField(
            model_name="failure",
            name="message",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="failures",
                to="outbox.message",
                verbose_name="message",
            ),
        ),
        migrations.AlterField(
            model_name="failure",
            name="time",
            field=models.DateTimeField(verbose_name="time"),
        ),
        migrations.AlterField(
            model_name="message",
            name="causation_id",
            field=models.TextField(blank=True, verbose_name="causation id"),
        ),
        migrations.AlterField(
            model_name="message",
            name="correlation_id",
            field=models.TextField(db_collation="C", verbose_name="correlation id"),
        ),
        migrations.AlterField(
            model_name="message",
            name="due_at",
            field=models.DateTimeField(verbose_name="due at"),
        ),
        migrations.AlterField(
            model_name="message",
            name="headers",
            field=models.TextField(blank=True, db_default="", verbose_name="headers"),
        ),
        migrations.AlterField(
            model_name="message",
            name="key",
            field=models.TextField(db_collation="C", verbose_name="key"),
        ),
        migrations.AlterField(
            model_name="message",
            name="origin",
            field=models.TextField(blank=True, db_default="", verbose_name="origin"),
        ),
        migrations.AlterField(
            model_name="message",
            name="source",
            field=models.TextField(verbose_name="source"),
        ),
        migrations.AlterField(
            model_name="message",
            name="time",
            field=models.DateTimeField(verbose_name="time"),
        ),
        migrations.AlterField(
            model_name="message",
            name="topic",
            field=models.TextField(verbose_name="topic"),
        ),
        migrations.AlterField(
            model_name="message",
            name="traceparent",
            field=models.TextField(blank=True, verbose_name="traceparent"),
        ),
        migrations.AlterField(
            model_name="message",
            name="version",
            field=models.IntegerField(verbose_name="version"),
        ),
        migrations.AlterField(
            model_name="processedmessage",
            name="author",
            field=models.TextField(blank=True, db_default="", verbose_name="author"),
        ),
        migrations.AlterField(
            model_name="processedmessage",
            name="consumer",
            field=models.TextField(db_collation="C", verbose_name="consumer"),
        ),
        migrations.AlterField(
            model_name="processedmessage",
            name="message",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="processed",
                to="outbox.message",
                verbose_name="message",
            ),
        ),
        migrations.AlterField(
            model_name="processedmessage",
            name="outcome",
            field=models.TextField(
                choices=[
                    ("handled", "Handled"),
                    ("expired", "Expired"),
                    ("skipped", "Skipped"),
                    ("cancelled", "Cancelled"),
                    ("suppressed", "Suppressed"),
                    ("dropped", "Dropped"),
                    ("refused", "Refused"),
                    ("ignored", "Ignored"),
                ],
                verbose_name="outcome",
            ),
        ),
        migrations.AlterField(
            model_name="processedmessage",
            name="reason",
            field=models.TextField(blank=True, db_default="", verbose_name="reason"),
        ),
        migrations.AlterField(
            model_name="processedmessage",
            name="time",
            field=models.DateTimeField(verbose_name="time"),
        ),
    ]
