"""A Django project that gives each queue the same work. `LAB_SYSTEM` names the module to use.

A `with_*` module has a function `publish_KIND(n)` for each kind of work that the system does:
"write" adds one row exactly once, "call" waits for a provider, and "forward" goes to RabbitMQ.
"""
