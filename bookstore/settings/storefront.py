"""What the buyer's pages need: their languages and their error page for a stale form."""

from pathlib import Path

from bookstore.settings.base import env

LANGUAGES = [("en", "English"), ("tr", "Türkçe")]
# For staff mail, and for a browser that asks for none of LANGUAGES.
LANGUAGE_CODE = env.str("LANGUAGE_CODE", default="en")
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
LOCALE_PATHS = [Path(__file__).resolve().parent.parent / "locale"]
CSRF_FAILURE_VIEW = "bookstore.storefront.views.site.stale_form"
