"""Errors that a person can act on."""


class HotstoveError(Exception):
    """A cause and its remedy, each a whole sentence."""

    exit_code = 1

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause} {remedy}")
        self.cause = cause
        self.remedy = remedy


class UsageError(HotstoveError):
    exit_code = 2


class Unavailable(HotstoveError):
    """The store cannot be used as it stands."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"Storage is unavailable: {cause}", remedy)


class MigrationPending(Unavailable):
    """history.db is not yet in the current format. The lesson files can still be read."""


class OutOfTime(Unavailable):
    """A hook's budget ended while it waited or worked. Nothing is wrong with the store."""
