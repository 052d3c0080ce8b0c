from django.contrib import admin


class BackofficeSite(admin.AdminSite):
    site_header = "Back office"
    site_title = "Back office"
