from celery import Celery

import outbox

app = Celery("site")
app.config_from_object("django.conf:settings", namespace="CELERY")
outbox.attach(app)
