"""A progress bar for long work, shown only where a person is watching."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cvframework.runtime.settings import settings

DELAY_SECONDS = 1.0
_one_bar = threading.Lock()  # work inside other work gets no bar of its own


@contextmanager
def progress(total: int, label: str) -> Iterator[Callable[[], object]]:
    """Yield a function to call after each of `total` steps, from any thread."""
    if not (_is_wanted() and _one_bar.acquire(blocking=False)):
        yield lambda: None
        return
    try:
        from tqdm import tqdm

        layout = "{desc} {percentage:3.0f}%|{bar}| {remaining} left"
        with tqdm(
            total=total, desc=label, delay=DELAY_SECONDS, leave=False, bar_format=layout
        ) as bar:
            yield bar.update
    finally:
        _one_bar.release()


def _is_wanted() -> bool:
    if settings.progress is not None:
        return settings.progress
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
