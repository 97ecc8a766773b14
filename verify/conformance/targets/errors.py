"""How a target says something other than an answer."""


class OutOfScope(Exception):
    """Raised by a target on an input that its documentation excludes. The input is reported, and not judged."""


class ProgramEnded(Exception):
    """A `--command` program ended while it was expected to serve."""
