"""Who provides which index."""

from cvframework.registry.loading import Plugin, plugins
from cvframework.registry.lookup import IndicesLike, get, indices, select

__all__ = ["IndicesLike", "Plugin", "get", "indices", "plugins", "select"]
