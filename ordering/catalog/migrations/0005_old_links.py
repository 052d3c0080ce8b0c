import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0004_other_spellings"),
    ]

    operations = [
        migrations.CreateModel(
            name="OldLink",
            fields=[
                ("address", models.TextField(db_collation="C", primary_key=True, serialize=False)),
                (
                    "book",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.book",
                    ),
                ),
            ],
        ),
    ]
