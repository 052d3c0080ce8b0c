import io

from django.test import Client

from ordering.catalog.importing import jobs
from ordering.catalog.models import Book, CoverArchive, Import
from outbox.testing import deliver
from tests.support.covers import colours, picture, zipped
from tests.support.shop import make_book
from tests.support.staff import admin_url, in_turkish


def test_a_zip_is_uploaded_followed_and_reported_on(owner):
    make_book(sku="A")
    file = zipped({"A.jpg": picture(), "<i>B.jpg": picture()})
    waiting = owner.post(admin_url("covers"), {"file": file}, follow=True)
    assert '<progress max="2" value="1"' in waiting.text
    assert 'http-equiv="refresh"' in waiting.text
    deliver()
    report = in_turkish(owner).get(waiting.request["PATH_INFO"]).text
    assert 'http-equiv="refresh"' not in report
    assert "Bu ISBN ya da stok koduyla bir kitap yok." in report
    assert "&lt;i&gt;B.jpg" in report
    book = Book.objects.get()
    small = f"/covers/{book.pk}/{book.cover_version}/small"
    assert small in owner.get(admin_url("catalog_book_changelist")).text


def test_what_is_no_zip_is_refused_on_the_form(owner):
    page = owner.post(admin_url("covers"), {"file": io.BytesIO(picture())})
    assert "This is not a whole ZIP file." in page.text


def test_an_upload_needs_the_forms_token_and_is_not_read_before_the_login(owner):
    stranger = Client(enforce_csrf_checks=True)
    stranger.cookies["csrftoken"] = "x" * 32
    answer = stranger.post(admin_url("covers"), {"file": zipped({"A.jpg": picture()})})
    assert "/login/" in answer.url
    assert not answer.wsgi_request._read_started
    stranger.cookies = owner.cookies
    assert stranger.post(admin_url("covers"), {"file": zipped({"A.jpg": b""})}).status_code == 403
    assert not CoverArchive.objects.exists()


def test_an_imports_page_follows_its_links_and_tries_dead_ones_again(owner, picture_site):
    rows = f"SKU,Title,Image URL\nA,Emma,{picture_site.url}/red\nB,Ulysses,{picture_site.url}/404"
    owner.post(admin_url("catalog_import_changelist"), {"file": io.BytesIO(rows.encode())})
    deliver()
    job = Import.objects.get()
    assert not picture_site.asked
    jobs.confirm(job.pk, by="olive")
    deliver(only=["catalogue.imports"])
    url = admin_url("catalog_import_change", job.pk)
    assert '<progress max="2" value="0"' in owner.get(url).text
    deliver()
    assert colours() == {"A": "red"}
    for page in url, admin_url("covers"):
        assert "The site no longer has this picture." in owner.get(page).text
    assert owner.post(admin_url("retry_cover_links", job.pk)).url == url
    deliver()
    assert sorted(picture_site.asked) == ["/404", "/404", "/red"]
