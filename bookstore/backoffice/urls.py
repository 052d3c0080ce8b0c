from django.contrib import admin
from django.urls import path

from bookstore.backoffice.language import in_own_language
from bookstore.backoffice.login import passwords

new_password = in_own_language(passwords.ChoosePassword.as_view())

urlpatterns = [
    # Django's login page links to this name.
    path("admin/reset/", in_own_language(passwords.ask), name="admin_password_reset"),
    path("admin/reset/<uidb64>/<token>/", new_password, name="admin_new_password"),
    path("admin/", admin.site.urls),
]
