from django.contrib import admin

from outbox.console import tables
from outbox.console.pages import ConsoleAdmin
from outbox.models import Delivery, Failure, Message, ProcessedMessage, Subscription

admin.site.register(Subscription, ConsoleAdmin)
admin.site.register(Message, tables.MessageAdmin)
admin.site.register(Delivery, tables.DeliveryAdmin)
admin.site.register(ProcessedMessage, tables.ProcessedMessageAdmin)
admin.site.register(Failure, tables.FailureAdmin)
