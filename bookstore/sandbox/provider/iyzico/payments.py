"""Forms, the payments tried on them, and refunds. Amounts are kept in hundredths."""

import time
import uuid
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from bookstore.sandbox.provider.iyzico.protocol import (
    INVALID,
    Failure,
    check_form,
    hundredths,
    require,
    signed,
)
from bookstore.sandbox.provider.server import Mood
from bookstore.sandbox.provider.store import Json, Store

# en/add-ons/test-cards. iyzico has no card for a fraud review, so the last one is ours.
TURKISH, FOREIGN = "5528790000000008", "5400010000000004"
DECLINED, NOT_REFUNDABLE, REVIEWED = "4111111111111129", "5406670000000009", "4000000000000010"
CARDS = {
    TURKISH: "Turkish, with instalments",
    FOREIGN: "foreign",
    DECLINED: "has no funds",
    NOT_REFUNDABLE: "cannot be refunded",
    REVIEWED: "goes to fraud review",
}
# The percentage that each number of instalments adds. An account's owner sets them in the panel.
INSTALMENTS = {1: 0, 2: 3, 3: 5, 6: 11, 9: 17}

FORM_SECONDS = 1800
WEBHOOK_DELAY = 10
ROWS_PER_PAGE = 50


@dataclass
class IyzicoMood(Mood):
    # Answer every API call as one over the rate limit.
    limited: bool = False
    # Seen: the reports can be behind. They now leave out every refund.
    late_reports: bool = False


class Payments:
    def __init__(self, store: Store, mood: IyzicoMood, url: str) -> None:
        self.store, self.mood, self.url = store, mood, url
        # Each day's transactions, as they were when its first page was last asked for.
        self._listed: dict[str, list[Json]] = {}

    def create(self, request: Json) -> Json:
        """Each call makes a form: en/getting-started/preliminaries/idempotency."""
        check_form(request)
        token = str(uuid.uuid4())
        expires = time.time() + FORM_SECONDS
        form = request | {"id": token, "object": "form", "expires": expires}
        self.store.save(form, parent=request.get("basketId"))
        answer = {
            "conversationId": request.get("conversationId", ""),
            "token": token,
            "tokenExpireTime": FORM_SECONDS,
            "paymentPageUrl": f"{self.url}/pay?token={token}&lang={request.get('locale', 'tr')}",
        }
        return signed(answer, "conversationId", "token")

    def form(self, token: str) -> Json:
        for form in self.store.find("form", id=token):
            return form
        raise Failure("5124", "Token not found")  # Seen.

    def last_try(self, form: Json) -> Json:
        return next(reversed(self.store.find("payment", parent=form["id"])), {})

    def pay(self, form: Json, card: str, instalments: int, *, secure: bool) -> Json:
        """The buyer presses Pay. Raises the Failure that the form shows."""
        if card not in CARDS:
            raise Failure("12", "Invalid card number")
        if card == TURKISH and form["currency"] != "TRY":
            raise Failure("5184", "Turkish cards cannot pay in a foreign currency")
        if instalments not in (INSTALMENTS if card == TURKISH else [1]):
            raise Failure(INVALID, "This card cannot pay in these instalments")
        payment = _new("payment") | {
            "token": form["id"],
            "order": form.get("basketId", ""),
            "conversation": form.get("conversationId", ""),
            "currency": form["currency"],
            "price": hundredths(form["price"]),
            "paid": with_instalments(form, instalments),
            "instalments": instalments,
            "card": card,
            "status": "INIT_THREEDS",
        }
        self.store.save(payment, parent=form["id"])
        return payment if secure else self._charge(payment)

    def authenticate(self, payment: Json, *, passed: bool) -> None:
        payment["mdStatus"] = int(passed)
        if passed:
            self._charge(payment)
        else:
            self._end(payment, "FAILURE")

    def _charge(self, payment: Json) -> Json:
        if payment["card"] == DECLINED:
            return self._end(payment | {"error": "10051"}, "FAILURE")
        return self._end(payment | {"fraud": int(payment["card"] != REVIEWED)}, "SUCCESS")

    def _end(self, payment: Json, status: str) -> Json:
        payment["status"] = status
        self.store.save(payment)
        # en/advanced/webhook, the format for hosted pages.
        event = {
            "paymentConversationId": payment["conversation"],
            "merchantId": 1,
            "token": payment["token"],
            "status": status,
            "iyziReferenceCode": str(uuid.uuid4()),
            "iyziEventType": "CHECKOUT_FORM_AUTH",
            "iyziEventTime": int(time.time() * 1000),
            "iyziPaymentId": int(payment["id"]),
        }
        if not self.mood.forgetful:
            self.store.queue_webhook(event["iyziReferenceCode"], event, time.time() + WEBHOOK_DELAY)
        return payment

    def review(self, order: str, *, approved: bool) -> None:
        """en/advanced/fraud-notifications. No webhook comes unless iyzico sets one up."""
        for form in self.store.find("form", parent=order):
            if (payment := self.last_try(form)).get("fraud") == 0:
                self.store.save(payment | {"fraud": 1 if approved else -1})

    def retrieve(self, request: Json) -> Json:
        """en/payment-methods/checkoutform/cf-implementation/cf-retrieve."""
        require(request, "token")
        payment = self.last_try(self.form(request["token"]))
        if not payment:
            raise Failure("5122", "No payment information was found for this token")  # Seen.
        answer = self._result(payment, request) | {"token": payment["token"]}
        # Seen: it says FAILURE even while the buyer is still busy with 3-D Secure.
        answer["paymentStatus"] = "SUCCESS" if payment["status"] == "SUCCESS" else "FAILURE"
        if "error" in payment:
            return answer | Failure(payment["error"], "Insufficient funds").body
        fields = ("paymentId", "currency", "basketId", "conversationId", "paidPrice", "price")
        return signed(answer, "paymentStatus", *fields, "token")

    def detail(self, request: Json) -> Json:
        """ek-servisler/odeme-sorgulama."""
        answer = self._result(self._paid(request), request)
        fields = ("paymentId", "currency", "basketId", "conversationId", "paidPrice", "price")
        return signed(answer, *fields)

    def _result(self, payment: Json, request: Json) -> Json:
        result = {
            "conversationId": request.get("conversationId"),
            "paymentId": payment["id"],
            "basketId": payment["order"],
            "price": payment["price"] / 100,
            "paidPrice": payment["paid"] / 100,
            "currency": payment["currency"],
            "installment": payment["instalments"],
            "fraudStatus": payment.get("fraud"),
            "mdStatus": payment.get("mdStatus"),
        }
        return {name: value for name, value in result.items() if value is not None}

    def refund(self, request: Json) -> Json:
        """en/advanced/refund-and-cancel. A repeat is a new refund, while any money is left."""
        require(request, "price")
        payment, amount = self._paid(request), hundredths(request["price"])
        if payment["card"] == NOT_REFUNDABLE:
            raise Failure("10220", "The bank declined the refund")
        if amount > payment["paid"] - self._refunded(payment):
            raise Failure(INVALID, "The refund is more than is left of the payment")
        conversation = request.get("conversationId", "")
        refund = _new("refund") | {"amount": amount, "conversation": conversation}
        self.store.save(refund, parent=payment["id"])
        answer = {
            "conversationId": conversation,
            "paymentId": payment["id"],
            "price": amount / 100,
            "currency": payment["currency"],
            "retryable": False,
        }
        return signed(answer, "paymentId", "price", "currency", "conversationId")

    def cancel(self, request: Json) -> Json:
        """The same page: all of a payment, on the day that it was made."""
        payment = self._paid(request)
        if self._refunded(payment) or _day(payment["created"]) != _day(time.time()):
            raise Failure(INVALID, "The payment cannot be cancelled")
        conversation = request.get("conversationId", "")
        cancel = _new("cancel") | {"amount": payment["paid"], "conversation": conversation}
        self.store.save(cancel, parent=payment["id"])
        return {"paymentId": payment["id"], "price": payment["paid"] / 100}

    def report(self, query: Json) -> Json:
        """en/advanced/reporting-service. Unlike the rest of the API, it gives ids as numbers."""
        if "paymentId" in query:
            found = self.store.find("payment", id=query["paymentId"])
        else:
            require(query, "paymentConversationId")
            conversation = query["paymentConversationId"]
            found = [p for p in self.store.find("payment") if p["conversation"] == conversation]
        return {"payments": [self._reported(payment) for payment in found]}

    def _reported(self, payment: Json) -> Json:
        def rows(kind: str, id_field: str) -> list[Json]:
            return [
                {
                    id_field: int(row["id"]),
                    f"{kind}ConversationId": row["conversation"],
                    "refundPrice": row["amount"] / 100,
                    "refundStatus": 1,
                }
                for row in self._in_reports(kind, payment)
            ]

        return self._result(payment, {}) | {
            "paymentId": int(payment["id"]),
            "paymentStatus": {"FAILURE": 0, "SUCCESS": 1, "INIT_THREEDS": 2}[payment["status"]],
            "paymentConversationId": payment["conversation"],
            "cancels": rows("cancel", "refundId"),
            "itemTransactions": [{"refunds": rows("refund", "refundTxId")}],
        }

    def transactions(self, query: Json) -> Json:
        """The same page: one day's payments, refunds and cancellations."""
        require(query, "transactionDate", "page")
        day, page = query["transactionDate"], int(query["page"])
        if page == 1 or day not in self._listed:
            self._listed[day] = self._transactions_of(day)
        rows = self._listed[day]
        pages = -(-len(rows) // ROWS_PER_PAGE)
        paging = {"currentPage": page, "totalPageCount": pages} if rows else {}
        return {"transactions": rows[(page - 1) * ROWS_PER_PAGE : page * ROWS_PER_PAGE], **paging}

    def _transactions_of(self, day: str) -> list[Json]:
        return [
            {
                "transactionType": thing["object"].upper(),
                "transactionDate": f"{_local(thing['created']):%Y-%m-%d %H:%M:%S}",
                "transactionStatus": {1: 2, 0: 0, -1: -1}[payment["fraud"]],
                "paymentId": int(payment["id"]),
                "conversationId": thing["conversation"],
                "basketId": payment["order"],
                "price": thing["price" if thing is payment else "amount"] / 100,
                "transactionCurrency": payment["currency"],
            }
            for payment in self._charges()
            for thing in (
                payment,
                *self._in_reports("refund", payment),
                *self._in_reports("cancel", payment),
            )
            if _day(thing["created"]) == day
        ]

    def ledger(self) -> list[Json]:
        return [
            {"order": p["order"], "amount": p["paid"], "refunded": self._refunded(p)}
            for p in self._charges()
        ]

    def _charges(self) -> list[Json]:
        return [p for p in self.store.find("payment") if p["status"] == "SUCCESS"]

    def _paid(self, request: Json) -> Json:
        require(request, "paymentId")
        for payment in self.store.find("payment", id=str(request["paymentId"])):
            if payment["status"] == "SUCCESS":
                return payment
        # github.com/iyzico/iyzipay-python/issues/78
        raise Failure("5087", "The merchant has no such payment")

    def _in_reports(self, kind: str, payment: Json) -> list[Json]:
        return [] if self.mood.late_reports else self.store.find(kind, parent=payment["id"])

    def _refunded(self, payment: Json) -> int:
        if payment["fraud"] == -1:  # iyzico itself gives back a payment that it rejects.
            return int(payment["paid"])
        kinds = ("refund", "cancel")
        return sum(r["amount"] for k in kinds for r in self.store.find(k, parent=payment["id"]))


def with_instalments(form: Json, count: int) -> int:
    return round(hundredths(form["paidPrice"]) * (100 + INSTALMENTS[count]) / 100)


def _new(kind: str) -> Json:
    """Its ids are numbers that grow."""
    return {"id": str(time.time_ns() // 1000), "object": kind, "created": time.time()}


def _local(moment: float) -> datetime:
    return datetime.fromtimestamp(moment, ZoneInfo("Europe/Istanbul"))


def _day(moment: float) -> str:
    return _local(moment).date().isoformat()
