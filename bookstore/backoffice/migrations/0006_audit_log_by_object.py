from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("backoffice", "0005_words_of_earlier_orders"),
    ]

    operations = [
        # An order's page shows its entries, for which Django has no index.
        migrations.RunSQL(
            "CREATE INDEX audit_log_by_object ON django_admin_log (content_type_id, object_id)",
            "DROP INDEX audit_log_by_object",
        )
    ]
