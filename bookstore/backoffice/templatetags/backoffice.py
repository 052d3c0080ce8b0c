from django import template
from django.utils.html import format_html

from bookstore.backoffice import audit_log
from bookstore.backoffice.language import lowfirst
from ordering.orders.models import Order
from ordering.orders.receipt import country_name
from ordering.shop.money import format_money

register = template.Library()
register.filter("money", format_money)
register.filter("country", country_name)
register.filter("lowfirst", lowfirst)
register.filter("audit_entry", audit_log.translated)


@register.filter
def status_badge(order: Order) -> str:
    return format_html('<span class="badge {}">{}</span>', order.status, order.get_status_display())
