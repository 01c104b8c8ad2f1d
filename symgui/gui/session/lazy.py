"""`lazy.Scene` is `heavy.Scene`, imported at first use, so that the window opens without waiting for it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symgui.gui.session.heavy import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name.startswith("__"):  # The import system asks every module for its `__path__`.
            raise AttributeError(name)
        from symgui.gui.session import heavy

        return getattr(heavy, name)
