import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalog", "0007_stored_lists"),
    ]

    operations = [
        migrations.CreateModel(
            name="FrontPage",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(
                        default=1, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("logo", models.BinaryField(default=b"")),
                ("logo_version", models.CharField(blank=True, editable=False, max_length=16)),
                ("notice", models.JSONField(blank=True, default=dict)),
                ("heading", models.JSONField(blank=True, default=dict)),
                ("welcome", models.JSONField(blank=True, default=dict)),
                (
                    "best_sellers",
                    models.BooleanField(default=True, verbose_name="show best sellers"),
                ),
                (
                    "new_arrivals",
                    models.BooleanField(default=True, verbose_name="show new arrivals"),
                ),
            ],
            options={
                "verbose_name": "front page",
                "verbose_name_plural": "front page",
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_front_page")
                ],
            },
        ),
        migrations.CreateModel(
            name="Shelf",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.JSONField(default=dict)),
                (
                    "position",
                    models.PositiveSmallIntegerField(
                        default=1,
                        help_text="The shelf with the lowest number comes first.",
                        verbose_name="position",
                    ),
                ),
                ("category", models.TextField(blank=True)),
                (
                    "books",
                    models.ManyToManyField(
                        blank=True, related_name="+", to="catalog.book", verbose_name="books"
                    ),
                ),
                (
                    "page",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="shelves",
                        to="front_page.frontpage",
                    ),
                ),
            ],
            options={
                "verbose_name": "shelf",
                "verbose_name_plural": "shelves",
                "ordering": ["position", "id"],
            },
        ),
    ]
