"""Failures that the owner can mend. The command line prints them as one message, with no traceback."""


class HelenError(Exception):
    exit_status = 1


class ConfigError(HelenError):
    exit_status = 2


class NoDaemonError(HelenError):
    exit_status = 3
