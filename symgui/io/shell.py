"""Commands as text that can be pasted into a shell."""

import os
import re
import shlex
from collections.abc import Sequence


def shell_line(words: Sequence[str], windows: bool = os.name == "nt") -> str:
    """For a POSIX shell, or on Windows for PowerShell: cmd has no quotes that switch off all expansion."""
    if windows:
        return "& " + " ".join("'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'" for word in words)
    return shlex.join(words)
