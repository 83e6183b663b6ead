"""One message for a file that its library cannot read."""

from collections.abc import Iterator
from contextlib import contextmanager

from cvframework.errors import InputError
from cvframework.files.options import Source


@contextmanager
def reading_as(kind: str, source: Source) -> Iterator[None]:
    """Report a reader's failure as bad input. On damaged bytes they raise errors of any type."""
    try:
        yield
    except (InputError, MemoryError, PermissionError):
        raise
    except Exception as error:
        raise InputError(
            f"{source} cannot be read as {kind}: {str(error).rstrip('.')[:300]}. "
            "It may be empty, cut short, or in another format than its name says."
        ) from error
