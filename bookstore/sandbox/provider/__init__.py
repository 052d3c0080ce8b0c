"""A stand-in for Stripe that the real SDK talks to over HTTP. It needs no Django."""

SECRET_KEY = "sk_test_sandbox"
WEBHOOK_SECRET = "whsec_sandbox"
