import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.functions.datetime
from django.db import migrations, models

# Books that share an ISBN are now listed as one, which may not be the one with the cover.
LEND_COVERS = """
UPDATE catalog_book book SET edition_cover = lender.cover_version FROM (
    SELECT DISTINCT ON (edition) edition, cover_version FROM catalog_book
    WHERE cover_version <> '' AND condition = 'new' ORDER BY edition, id
) lender
WHERE book.edition = lender.edition AND book.cover_version = ''
"""


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0005_old_links"),
    ]

    operations = [
        migrations.CreateModel(
            name="CoverArchive",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("by", models.CharField(blank=True, max_length=150)),
                (
                    "created_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
            ],
        ),
        migrations.AlterModelOptions(
            name="book",
            options={"verbose_name": "book", "verbose_name_plural": "books"},
        ),
        migrations.AlterModelOptions(
            name="import",
            options={"verbose_name": "import", "verbose_name_plural": "imports"},
        ),
        migrations.AlterModelOptions(
            name="stockchange",
            options={"verbose_name": "stock change", "verbose_name_plural": "stock history"},
        ),
        migrations.AddField(
            model_name="book",
            name="edition_cover",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                editable=False,
                max_length=16,
                verbose_name="edition's cover",
            ),
        ),
        migrations.AddField(
            model_name="cover",
            name="fetched",
            field=models.BooleanField(db_default=False),
        ),
        migrations.AddField(
            model_name="cover",
            name="small",
            field=models.BinaryField(db_default=b""),
        ),
        migrations.AddField(
            model_name="cover",
            name="small_of",
            field=models.CharField(db_default="", max_length=16),
        ),
        migrations.AlterField(
            model_name="book",
            name="authors",
            field=models.CharField(blank=True, max_length=2000, verbose_name="authors"),
        ),
        migrations.AlterField(
            model_name="book",
            name="categories",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(),
                blank=True,
                db_default=[],
                default=list,
                size=None,
                verbose_name="categories",
            ),
        ),
        migrations.AlterField(
            model_name="book",
            name="description",
            field=models.TextField(blank=True, max_length=20000, verbose_name="description"),
        ),
        migrations.AlterField(
            model_name="book",
            name="price",
            field=models.PositiveIntegerField(blank=True, null=True, verbose_name="price"),
        ),
        migrations.AlterField(
            model_name="book",
            name="publisher",
            field=models.CharField(blank=True, max_length=300, verbose_name="publisher"),
        ),
        migrations.AlterField(
            model_name="book",
            name="sku",
            field=models.CharField(
                db_collation="C", max_length=64, unique=True, verbose_name="SKU"
            ),
        ),
        migrations.AlterField(
            model_name="book",
            name="title",
            field=models.CharField(max_length=500, verbose_name="title"),
        ),
        migrations.AlterField(
            model_name="book",
            name="year",
            field=models.SmallIntegerField(blank=True, null=True, verbose_name="year"),
        ),
        migrations.AlterField(
            model_name="stockchange",
            name="book",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="stock_changes",
                to="catalog.book",
                verbose_name="book",
            ),
        ),
        migrations.AlterField(
            model_name="stockchange",
            name="by",
            field=models.CharField(blank=True, max_length=150, verbose_name="changed by"),
        ),
        migrations.AlterField(
            model_name="stockchange",
            name="change",
            field=models.IntegerField(verbose_name="change in copies"),
        ),
        migrations.AlterField(
            model_name="stockchange",
            name="reason",
            field=models.CharField(max_length=300, verbose_name="reason"),
        ),
        migrations.AlterField(
            model_name="stockchange",
            name="time",
            field=models.DateTimeField(
                db_default=django.db.models.functions.datetime.Now(), verbose_name="time"
            ),
        ),
        migrations.CreateModel(
            name="CoverFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("book_id", models.BigIntegerField(null=True)),
                ("data", models.BinaryField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("loaded", "Loaded"),
                            ("failed", "Failed"),
                            ("kept", "Kept"),
                        ],
                        max_length=10,
                    ),
                ),
                ("problem", models.CharField(blank=True, max_length=20)),
                (
                    "archive",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="catalog.coverarchive",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CoverLink",
            fields=[
                (
                    "book",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="cover_link",
                        serialize=False,
                        to="catalog.book",
                    ),
                ),
                ("url", models.TextField()),
                ("host", models.TextField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("loaded", "Loaded"),
                            ("failed", "Failed"),
                            ("kept", "Kept"),
                        ],
                        max_length=10,
                    ),
                ),
                ("problem", models.CharField(blank=True, max_length=20)),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="cover_links",
                        to="catalog.import",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("state", "waiting")),
                        fields=["host"],
                        name="cover_link_waiting",
                    )
                ],
            },
        ),
        # Written by hand. Pictures do not compress, and PostgreSQL would try.
        migrations.RunSQL(
            [
                "ALTER TABLE catalog_coverfile ALTER data SET STORAGE EXTERNAL",
                "ALTER TABLE catalog_cover ALTER image SET STORAGE EXTERNAL",
                "ALTER TABLE catalog_cover ALTER small SET STORAGE EXTERNAL",
            ],
            migrations.RunSQL.noop,
        ),
        migrations.RunSQL(LEND_COVERS, migrations.RunSQL.noop),
    ]
