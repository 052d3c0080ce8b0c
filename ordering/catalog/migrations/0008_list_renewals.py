from django.db import migrations, models

# Orders move `held` or `awaited`. Their changes wait a minute, so that a busy shop does not spend
# its time on lists. A sale that leaves copies changes no list, and runs no trigger.
TRIGGERS = """
ALTER TABLE catalog_listrenewal SET UNLOGGED;

CREATE FUNCTION catalog_renew_lists() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO catalog_listrenewal (due_at) VALUES (clock_timestamp() + CASE
        WHEN (NEW.held, NEW.awaited) <> (OLD.held, OLD.awaited) THEN interval '1 minute' ELSE '0'
    END);
    RETURN NULL;
END $$;

CREATE TRIGGER renew_lists AFTER INSERT OR DELETE OR UPDATE OF
    sku, isbn, copy_of, condition, listed, sort_title, authors, categories,
    price, sale_price, sale_from, sale_until, release_date, preorder_quota
ON catalog_book FOR EACH STATEMENT EXECUTE FUNCTION catalog_renew_lists();

CREATE TRIGGER renew_lists_for_stock AFTER UPDATE OF stock, awaited, preordered ON catalog_book
FOR EACH ROW WHEN (
    (NEW.stock > NEW.awaited) <> (OLD.stock > OLD.awaited)
    OR (NEW.preorder_quota > NEW.preordered) <> (OLD.preorder_quota > OLD.preordered)
) EXECUTE FUNCTION catalog_renew_lists();
"""


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0007_stored_lists"),
    ]

    operations = [
        migrations.RemoveField(model_name="storedlist", name="made_at"),
        migrations.CreateModel(
            name="ListRenewal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("due_at", models.DateTimeField(db_index=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.RunSQL([TRIGGERS], "DROP FUNCTION catalog_renew_lists CASCADE"),
    ]
