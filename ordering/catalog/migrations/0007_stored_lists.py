import django.contrib.postgres.fields
import django.db.models.functions.datetime
import django.db.models.functions.text
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0006_covers"),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredList",
            fields=[
                ("name", models.TextField(db_collation="C", primary_key=True, serialize=False)),
                (
                    "items",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), size=None
                    ),
                ),
                ("size", models.PositiveIntegerField()),
                ("in_stock", models.PositiveIntegerField()),
                (
                    "made_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.RunSQL(
            "ALTER TABLE catalog_storedlist SET UNLOGGED, ALTER items SET STORAGE EXTERNAL",
            migrations.RunSQL.noop,
        ),
        migrations.AddIndex(
            model_name="book",
            index=models.Index(
                condition=models.Q(("leads", False)), fields=["edition"], name="book_further_offers"
            ),
        ),
        migrations.AddIndex(
            model_name="word",
            index=models.Index(
                django.db.models.functions.text.Reverse("text"), name="word_by_ending"
            ),
        ),
    ]
