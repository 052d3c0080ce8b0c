"""The operator's pages in Django admin. Only `outbox.admin` imports this, so admin is optional."""
