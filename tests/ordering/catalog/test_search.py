import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ordering.catalog import browse
from ordering.catalog.browse import search
from ordering.catalog.search import matching as searching
from ordering.catalog.search.words import split_authors
from tests.support.catalog import load
from tests.support.shop import make_book

BOOKS = """sku,isbn,title,authors,publisher,category,price
A,9780141439518,Pride and Prejudice,Jane Austen,Penguin,Novels,1
B,9780141439587,Emma,Jane Austen,Penguin,Novels,1
C,,Şıpsevdi,Hüseyin Rahmi Gürpınar,IŞIK YAYINLARI,Türk,1
D,,İntibah,NAMIK KEMAL,Öğrenci,Türk,1
E,,Alice's Adventures,"Lewis Carroll, John Tenniel",Macmillan,Children,1
F,,Война и мир,Лев Толстой,,,1
G,,About Emma and Others,Namık Kemal,,,1
"""


@pytest.fixture(autouse=True)
def books(db):
    load(BOOKS)


def skus(page):
    return "".join(book.sku for book in page)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("prejudice PRIDE", "A"),
        ("prej", "A"),
        ("austen emma", "B"),
        ("macmillan", "E"),
        ("alices", "E"),
        ("Alice\u2019s", "E"),
        ("SIPSEVDI", "C"),
        ("ışık", "C"),
        ("İNTİBAH", "D"),
        ("ıntıbah", "D"),
        ("ogrenci", "D"),
        ("ВОЙНА", "F"),
        ("978-0-14-143951-8", "A"),
        ("ISBN 0 14 143951 3", "A"),
        ("141439513", "A"),
        ("97801414395", "BA"),
        ("978-0-14-1439", "BA"),
        ("prejudise", "A"),
        ("pirde prejudce", "A"),
        ("jane austenn", "BA"),
        ("sipsevid", "C"),
        ("толстай", "F"),
        ("zzzzzz", ""),
        ("!&|:*", ""),
    ],
)
def test_search_finds(query, found):
    assert skus(search(query)) == found


@pytest.mark.parametrize(
    ("title", "authors", "queries"),
    [
        ("Persuasion", "Jane Austen", ["J. Austen persuasion", "Persuasion by Jane Austen"]),
        (
            "The Hobbit",
            "J.R.R. Tolkien",
            ["JRR Tolkien", "J. Tolkien", "Tolkin", "hobit by tolkien"],
        ),
        ("Spells", "Rowling, J. K.", ["JK Rowling", "J.K. Rowling", "Rowling JK"]),
        ("The Creek Road", "LJ Moss", ["L.J. Moss", "L. Moss"]),
        ("Demons", "Fyodor Dostoevsky", ["Dostoyevski", "demons dostojewsky"]),
        ("Sonnets", "William Shakespeare", ["Shakspear"]),
        ("Spider-Man Stories", "", ["spiderman", "spider man", "Spider-Man"]),
        ("Batman", "", ["bat man"]),
        ("Salt & Stone", "", ["salt and stone", "salt & stone"]),
        ("At Swim", "Flann O'Brien", ["o brien", "obrien", "O’Brien"]),
        ("كَتَبَ الولد", "", ["كتب", "كَتَبَ"]),
        ("أحلام الليل", "", ["احلام"]),
    ],
)
def test_a_book_is_found_as_people_spell_it(title, authors, queries):
    make_book(sku="X", title=title, authors=authors)
    assert {query: skus(search(query)) for query in queries} == dict.fromkeys(queries, "X")


def test_the_signs_in_a_languages_name_count():
    load("sku,title\nX,A Book on C\nY,Effective C++\nZ,C# in Short")
    assert [skus(search(query)) for query in ("C++", "c#", "effective c")] == ["Y", "Z", "Y"]


def test_an_exact_title_comes_first_even_past_the_cap(monkeypatch):
    assert skus(search("emma")) == "BG"
    monkeypatch.setattr(searching, "MAX_RESULTS", 1)
    make_book(sku="X", title="Jane")
    assert skus(search("jane")) == "X"


def test_search_follows_edits_and_leaves_out_hidden_books():
    book = make_book(sku="X", title="Walden")
    book.title = "Flatland"
    book.save()
    load("sku,authors\nX,Edwin Abbott")
    assert (skus(search("walden")), skus(search("flatlnad abbot"))) == ("", "X")
    load("sku,listed\nX,no")
    assert skus(search("flatland")) == ""
    assert "Edwin Abbott" not in dict(browse.authors())


def test_pages_cover_every_match_once():
    pages = [search("penguin", page=number, per_page=1) for number in (1, 2, 99, "x")]
    assert [skus(page) for page in pages] == ["B", "A", "A", "B"]


def test_browsing_by_category_and_author():
    assert skus(browse.browse(category="Novels")) == "BA"
    assert skus(browse.browse(author="Namık Kemal")) == "GD"
    assert skus(browse.browse(author="John Tenniel")) == "E"
    assert browse.categories() == [("Children", 1), ("Novels", 2), ("Türk", 2)]
    assert browse.authors("J") == [("Jane Austen", 2), ("John Tenniel", 1)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Austen, Jane", ["Austen, Jane"]),
        ("Le Guin, Ursula K.", ["Le Guin, Ursula K."]),
        ("Martin Luther King, Jr.", ["Martin Luther King, Jr."]),
        ("Karl Marx, Friedrich Engels", ["Karl Marx", "Friedrich Engels"]),
        ("Marx, Karl; Engels, Friedrich", ["Marx, Karl", "Engels, Friedrich"]),
        ("Karl Marx & Friedrich Engels", ["Karl Marx", "Friedrich Engels"]),
    ],
)
def test_authors_are_told_apart(text, names):
    assert split_authors(text) == names


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.text(st.characters() | st.sampled_from("\0\ud800'\\:*&!() a"), max_size=30))
def test_any_text_is_a_valid_query(text):
    for page in (search(text), browse.browse(category=text), browse.browse(author=text)):
        assert set(skus(page)) <= set("ABCDEFG")
