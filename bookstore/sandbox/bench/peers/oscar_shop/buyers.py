from bookstore.sandbox.bench.browsing import Buyer


class OscarBuyer(Buyer):
    """A guest. Oscar skips the choice of delivery and payment, of which there is one each."""

    def fill_in(self) -> None:
        self.look()
        self.get(self.post(f"/basket/add/{self.book_id}/", quantity=1))
        self.get("/checkout/")
        self.get(self.post("/checkout/", username=self.email, options="anonymous"))
        self.get(
            self.post(
                "/checkout/shipping-address/",
                first_name="Ada",
                last_name="Reader",
                line1="12 Paper Lane",
                line4="London",
                postcode="N12 9ET",
                country="GB",
            )
        )
        self.get("/checkout/preview/")

    def order(self) -> None:
        self._receipt = self.post("/checkout/preview/", action="place_order")
