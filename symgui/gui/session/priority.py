"""Which threads give way when the cores are busy."""

import os
import sys

_NICENESS = 5


def give_way() -> None:
    """Put this thread, and what it starts, behind the window's own and the fit's."""
    if sys.platform == "linux":  # Elsewhere niceness is the whole process's.
        os.nice(_NICENESS)
