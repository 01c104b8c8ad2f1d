"""Reading the mark that `derive.corrections` puts on a corrected model's name."""

import re


def split_name(name: str) -> tuple[str, str]:
    """A model's own name, and the mark of its corrections, which is empty if it has none."""
    marked = re.fullmatch(r"(.*) \(corrected (\w+)\)", name)
    return (marked[1], marked[2]) if marked else (name, "")
