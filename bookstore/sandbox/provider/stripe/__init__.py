"""A stand-in for Stripe, which the real SDK talks to. Sources are pages of docs.stripe.com."""

ACCOUNT = {"SECRET_KEY": "sk_test_sandbox", "WEBHOOK_SECRET": "whsec_sandbox"}
PUBLISHABLE_KEY = "pk_test_sandbox"
