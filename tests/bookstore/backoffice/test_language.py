import pytest

from tests.support.staff import admin_url, in_turkish

TURKISH = {"Accept-Language": "tr-TR,tr;q=0.9"}


def language(client, url="/admin/", **options):
    return client.get(url, follow=True, **options)["Content-Language"]


def test_a_choice_is_the_users_own_and_outranks_the_browser(owner, packer):
    in_turkish(owner)
    packer.post(admin_url("language"), {"language": "en"})
    assert language(owner, headers={"Accept-Language": "en"}) == "tr"
    assert language(packer, headers=TURKISH) == "en"


def test_the_choice_and_the_buyers_cookie_leave_each_other_alone(owner, packer):
    assert language(in_turkish(owner), "/") == "en"
    packer.get("/language/tr/")
    assert (language(packer, "/"), language(packer)) == ("tr", "en")


@pytest.mark.parametrize("url", ["/admin/login/", "/admin/reset/"])
def test_logging_in_follows_the_browser_or_else_the_shop(db, client, settings, url):
    assert language(client, url, headers=TURKISH) == "tr"
    assert language(client, url, headers={"Accept-Language": "fi"}) == "en"
    settings.LANGUAGE_CODE = "tr"
    assert language(client, url, headers={"Accept-Language": "fi"}) == "tr"


def test_choosing_leads_back_to_the_page_and_only_into_the_shop(owner):
    def choose(code, back):
        return owner.post(admin_url("language"), {"language": code, "next": back})

    assert choose("tr", "/admin/sales/?by=month").url == "/admin/sales/?by=month"
    assert choose("tr", "//a.example/").url == "/admin/"
    assert choose("fi", "/admin/").status_code == 400
