class BadFile(Exception):
    """Nothing of the file can be loaded. The text tells its owner why, and what to do."""


class BadRow(ValueError):
    """One row cannot be loaded. The text is the reason."""
