"""Is this clustering any good? Cluster validity indices as plugins, with tested properties."""

import lazy_loader

__version__ = "0.1.0"

# The public names are in __init__.pyi.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
