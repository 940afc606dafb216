"""Expected failures. The CLI prints them as a message and exits with their code."""


class BateiaError(Exception):
    """Bad usage or a broken environment. The message says what to do."""

    exit_code = 2


class DataError(BateiaError):
    """The data, or a check on it, stopped the work."""

    exit_code = 1


class NoRecords(BateiaError):
    """There is no warehouse, or bateia has never built in it."""
