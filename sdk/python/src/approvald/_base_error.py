"""Apart from `errors`, since `Approval` raises it and the other errors carry an `Approval`."""


class ApprovaldError(Exception):
    """The base of every error here."""
