from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from ninja import Router

from bookstore.api.problems import problem
from ordering.payments import webhooks
from ordering.payments.providers import get_provider
from ordering.payments.providers.interface import RequestRejected

router = Router()

REFUSALS = {
    "bad_signature": "The signature is missing, wrong or too old.",
    "not_a_webhook": "The body is not an event of this provider's.",
}


@router.post("/webhooks/{provider}", url_name="webhook", include_in_schema=False)
def provider_webhook(request: HttpRequest, provider: str) -> HttpResponse:
    if provider not in settings.PAYMENT_ACCOUNTS:
        raise Http404
    try:
        webhooks.receive(get_provider(provider), request.body, request.headers)
    except RequestRejected as refusal:
        return problem(400, refusal.code, REFUSALS[refusal.code])
    return HttpResponse(status=204)
