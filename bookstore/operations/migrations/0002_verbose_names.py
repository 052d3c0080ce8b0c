from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("operations", "0001_initial"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="housekeepingrun",
            options={
                "default_permissions": ("view",),
                "verbose_name": "housekeeping run",
                "verbose_name_plural": "housekeeping runs",
            },
        ),
    ]
