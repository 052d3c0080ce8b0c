"""django-oscar as its "Building your own shop" guide sets it up, with no payment provider."""
