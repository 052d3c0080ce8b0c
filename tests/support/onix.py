"""Small ONIX files for tests."""

ISBN = "9780141439587"


def element(name, *children):
    return f"<{name}>{''.join(map(str, children))}</{name.split()[0]}>"


def group(name, **children):
    return element(name, *(element(*child) for child in children.items()))


def price(amount, kind="02", currency="EUR", more=""):
    given = {"PriceType": kind, "PriceAmount": amount, "CurrencyCode": currency}
    return element("Price", *(element(*child) for child in given.items() if child[1]), more)


def supply(*details, market=""):
    return element("ProductSupply", market, element("SupplyDetail", *details))


def product(*more, isbn=ISBN, title="Emma", notification="03"):
    return element(
        "Product",
        element("RecordReference", f"example.{isbn}"),
        element("NotificationType", notification),
        group("ProductIdentifier", ProductIDType="15", IDValue=isbn),
        element("TitleDetail", group("TitleElement", TitleText=title)) if title else "",
        *more,
    )


def message(*records):
    return "\n".join(['<ONIXMessage release="3.0">', *records, "</ONIXMessage>"])
