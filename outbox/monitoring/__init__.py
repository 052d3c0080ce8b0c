"""Figures, samples, alerts and endpoints. `outbox.health` decides what is a problem."""
