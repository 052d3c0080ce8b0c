from django.contrib.sitemaps import views as sitemaps
from django.urls import path

from bookstore.storefront.views import (
    book,
    books,
    cart,
    checkout,
    covers,
    crawlers,
    delivery,
    documents,
    orders,
    paying,
    returns,
    site,
)
from ordering.legal.models import Page

app_name = "storefront"

urlpatterns = [
    path("", books.books, name="books"),
    path("books/<int:pk>/<str:slug>/", book.book, name="book"),
    path("covers/<int:pk>/<slug:version>", covers.cover, name="cover"),
    path("covers/<int:pk>/<slug:version>/small", covers.cover, {"small": True}, name="small_cover"),
    path("authors/", books.authors, name="authors"),
    path("categories/", books.categories, name="categories"),
    path("cart/", cart.show, name="cart"),
    path("cart/<int:pk>/", cart.change, name="change_cart"),
    path("checkout/", checkout.checkout, name="checkout"),
    path("checkout/seen/", checkout.decline_seen, name="decline_seen"),
    path("orders/", orders.lost_link, name="lost_link"),
    path("orders/<slug:token>/", orders.show, name="order"),
    path("orders/<slug:token>/approve/", paying.approve, name="approve"),
    path("orders/<slug:token>/back/", paying.back, name="back_from_paying"),
    path("orders/<slug:token>/pay-another-way/", paying.pay_another_way, name="pay_another_way"),
    path("orders/<slug:token>/cancel/", orders.cancel, name="cancel"),
    path("orders/<slug:token>/return/", returns.declare, name="return"),
    path("orders/<slug:token>/accepted/", documents.accepted, name="accepted"),
    path("orders/<slug:token>/<slug:number>.pdf", documents.download, name="document"),
    *(path(f"{page}/", documents.legal_page, {"name": page}, name=page.value) for page in Page),
    path("delivery/", delivery.delivery, name="delivery"),
    path("language/<slug:code>/", site.language, name="language"),
    path("robots.txt", crawlers.robots),
    path(
        "sitemap.xml",
        sitemaps.index,
        {"sitemaps": crawlers.SITEMAPS, "sitemap_url_name": "storefront:sitemap_section"},
        name="sitemap",
    ),
    path(
        "sitemap-<slug:section>.xml",
        sitemaps.sitemap,
        {"sitemaps": crawlers.SITEMAPS},
        name="sitemap_section",
    ),
]
