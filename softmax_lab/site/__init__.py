"""The host with no server: this same Python, in the visitor's browser. Start at `host`."""


class PublishError(Exception):
    """Its message names the cause."""
