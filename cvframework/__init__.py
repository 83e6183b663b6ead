"""Cluster validity indices."""

from cvframework.errors import InputError, PluginWarning, UndefinedIndexError

__version__ = "0.1.0"
__all__ = ["InputError", "PluginWarning", "UndefinedIndexError"]
