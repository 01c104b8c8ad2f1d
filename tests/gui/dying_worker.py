"""A batch's work that kills its worker at one photo. Workers import it, so it is not in a test's file."""

import multiprocessing
import os

from symgui.gui.session.batch_work import PhotoWork


class DyingWork(PhotoWork):
    def __call__(self, task):
        assert multiprocessing.parent_process(), "the batch should run in worker processes"
        if task.path.name == "face 1.png":
            os._exit(1)
        return super().__call__(task)
