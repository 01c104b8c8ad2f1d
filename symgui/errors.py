"""The errors that users are meant to read."""


class InputError(Exception):
    """Something the user gave cannot be used. The message is one line, naming the file and the cause."""


class ContentError(ValueError):
    """What is wrong inside a file. `io.text_file.error_context` adds which file."""


class Cancelled(Exception):
    """The user stopped a long job before it had anything to keep."""
