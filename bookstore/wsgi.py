import os
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from bookstore import tracing

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bookstore.settings")

application = get_wsgi_application()
tracing.configure()
# Otherwise the first buyer to reach each process would wait for every view to be imported.
import_module(settings.ROOT_URLCONF)
