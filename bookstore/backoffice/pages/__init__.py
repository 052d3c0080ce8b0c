"""The back office's pages that are not about one model."""
