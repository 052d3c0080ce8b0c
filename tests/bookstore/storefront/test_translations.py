import shutil

import pytest
from django.core.management import CommandError, call_command

from tests.support.shop import make_book

TURKISH = {"Accept-Language": "tr-TR,tr;q=0.9"}


def test_every_marked_string_is_translated_and_compiled():
    call_command("translations", check=True)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('msgstr "Sepete ekle"', 'msgstr ""', "not translated: Add to cart"),
        ('msgid "Add to cart"', 'msgid "Add to basket"', "django.po is stale"),
        ('msgstr "Sepete ekle"', 'msgstr "Ekle"', "django.mo is stale"),
        ("Son %(copies)s adet", "Son %(adet)s adet", "placeholders or markup differ"),
    ],
)
def test_the_check_finds_a_missing_stale_or_broken_translation(settings, tmp_path, old, new, fault):
    settings.LOCALE_PATHS = [shutil.copytree(settings.LOCALE_PATHS[0], tmp_path / "locale")]
    po = tmp_path / "locale/tr/LC_MESSAGES/django.po"
    po.write_text(po.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(CommandError, match=fault):
        call_command("translations", check=True)


def test_a_turkish_browser_gets_turkish_words_and_prices(shopper):
    make_book(price=123450)
    html = shopper.get("/", headers=TURKISH).text
    assert 'lang="tr"' in html and "Raflarımızda" in html and "€1.234,50" in html


def test_a_chosen_language_outranks_the_browsers_and_reaches_errors_and_the_order(shopper):
    assert shopper.get("/language/tr/?next=/terms/").url == "/terms/"
    shopper.defaults["HTTP_ACCEPT_LANGUAGE"] = "en"
    assert "Lütfen satış koşullarını" in shopper.buy(make_book(), accept_terms=None).text
    page = shopper.post("/checkout/", shopper.form(), follow=True)
    assert page.context["order"].language == "tr"


@pytest.mark.parametrize("target", ["https://a.example/", "//a.example", "/%0D%0AX: y", "data:,"])
def test_the_language_link_leads_only_into_the_shop(client, target):
    assert client.get(f"/language/tr/?next={target}").url == "/"
