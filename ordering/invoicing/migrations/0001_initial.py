import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

NEVER_CHANGES = """
CREATE FUNCTION invoicing_refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' AND NEW.pdf IS NULL
        AND to_jsonb(NEW) - 'pdf' = to_jsonb(OLD) - 'pdf'
        AND OLD.keep_until < (statement_timestamp() AT TIME ZONE 'UTC')::date
        AND EXISTS (SELECT FROM orders_order WHERE id = OLD.order_id AND erased_at IS NOT NULL)
    THEN
        RETURN NEW;
    END IF;
    RAISE integrity_constraint_violation USING MESSAGE = 'An invoice or credit note never changes.';
END $$;
CREATE TRIGGER never_changes BEFORE UPDATE OR DELETE ON invoicing_document
FOR EACH ROW EXECUTE FUNCTION invoicing_refuse_change();
"""


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("orders", "0007_preorders_and_condition"),
        ("sales", "0005_daily_low_stock_list"),
    ]

    operations = [
        migrations.CreateModel(
            name="BillingDetails",
            fields=[
                (
                    "order",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="billing",
                        serialize=False,
                        to="orders.order",
                    ),
                ),
                ("company", models.TextField(blank=True)),
                ("tax_number", models.TextField(blank=True)),
                ("line1", models.TextField(blank=True)),
                ("line2", models.TextField(blank=True)),
                ("city", models.TextField(blank=True)),
                ("region", models.TextField(blank=True)),
                ("postcode", models.TextField(blank=True)),
                ("country", models.CharField(blank=True, max_length=2)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="InvoiceSettings",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(
                        default=1, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "enabled",
                    models.BooleanField(
                        default=True,
                        help_text="Switch this off if your invoices must come from a state system, such as e-Arşiv. An order that already has an invoice still gets its credit notes.",
                        verbose_name="issue invoices",
                    ),
                ),
                (
                    "seller",
                    models.TextField(
                        blank=True,
                        help_text="Your legal name, address and tax number, as invoices must show them. Leave empty for the shop's name and address.",
                        max_length=1000,
                        verbose_name="seller",
                    ),
                ),
                (
                    "note",
                    models.TextField(blank=True, max_length=1000, verbose_name="note at the end"),
                ),
                (
                    "keep_years",
                    models.PositiveSmallIntegerField(
                        default=10,
                        help_text="Counted from the end of the year of issue. A change applies to new documents only.",
                        validators=[django.core.validators.MaxValueValidator(30)],
                        verbose_name="years to keep an erased buyer's invoices",
                    ),
                ),
            ],
            options={
                "verbose_name": "invoice settings",
                "verbose_name_plural": "invoice settings",
                "default_permissions": (),
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="invoicing_one_row")
                ],
            },
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("INV", "Invoice"), ("CN", "Credit note")], max_length=3
                    ),
                ),
                ("series", models.CharField(max_length=20)),
                ("serial", models.PositiveIntegerField()),
                ("number", models.CharField(max_length=40)),
                ("issued_on", models.DateField()),
                ("keep_until", models.DateField()),
                ("pdf", models.BinaryField(null=True)),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="document",
                        to="sales.entry",
                    ),
                ),
                (
                    "order",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="documents",
                        to="orders.order",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "default_permissions": (),
                "indexes": [
                    models.Index(
                        condition=models.Q(("pdf__isnull", False)),
                        fields=["keep_until"],
                        name="document_kept",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("kind", "series", "serial"), name="document_number"
                    )
                ],
            },
        ),
        migrations.RunSQL([NEVER_CHANGES], "DROP FUNCTION invoicing_refuse_change CASCADE"),
    ]
