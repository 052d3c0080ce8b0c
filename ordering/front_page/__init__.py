"""What the owner puts on the shop's front page."""
