"""Errors that a user can act on. Each carries the exit code of the command line."""


class CapdexError(Exception):
    exit_code = 2


class InputError(CapdexError):
    """Bad usage, input or settings."""


class DependencyError(CapdexError):
    """A program, language pack or extra is not installed; the message has the install command."""

    exit_code = 3


class MediaError(CapdexError):
    """One file cannot be read; the message is the reason, without the file's name."""


class NotFoundError(InputError):
    """The archive has no such video or caption."""
