"""Tests show the app the same few photos again and again, so what follows from the same input is kept.

Only hashes and copies are held, so nothing that a test expects to be freed or left alone is shared.
"""

import hashlib
import io
import pickle
from collections import defaultdict
from contextlib import contextmanager
from functools import cache, cached_property

import pytest

from symgui.analysis import head, uncertainty
from symgui.fitting.result import FitResult
from symgui.model.morphable import MorphableModel
from symgui.runtime import networks

_MOST_BYTES = 500e6
_kept = {}


class _Describer(pickle.Pickler):
    """The same bytes for equal arguments, however long their fits took."""

    def persistent_id(self, value):
        if isinstance(value, MorphableModel):
            return value.digest, value.corrections, value.anchors, value.albedo.mean
        if isinstance(value, head.Head):
            return value.model, [(fit.photo, fit.result) for fit in value.fits]
        if isinstance(value, FitResult):
            stages = [(stage.parameters, stage.stop) for stage in value.stages]
            return value.parameters, value.inputs, value.stopped, value.finished_stages, stages
        if _grows(type(value)):  # Another thread may fill in a cached property while this one reads them.
            return type(value), vars(value).copy()
        return None


@cache
def _grows(kind):
    return any(isinstance(each, cached_property) for base in kind.__mro__ for each in vars(base).values())


def _remembered(name, work):
    def recall(*arguments):
        describer = _Describer(description := io.BytesIO())
        describer.fast = True
        describer.dump(arguments)
        key = name, hashlib.sha256(description.getbuffer()).digest()
        if (known := _kept.pop(key, None)) is None:
            known = pickle.dumps(work(*arguments))
            for old in [*_kept][: 50 * (sum(map(len, [*_kept.values()])) > _MOST_BYTES)]:
                _kept.pop(old, None)
        _kept[key] = known
        return pickle.loads(known)

    return recall


@contextmanager
def remembered_networks():
    load = networks._network
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(networks, "_network", lambda name: _remembered(name, load(name)))
        patch.setattr(networks, "_idle", defaultdict(list))
        yield


@contextmanager
def remembered_heads():
    """What is worked out after a fit, for the tests that are about something else. Every fit is still run."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("_skin", "hair"):
            of_head = getattr(head.Head, name)
            patch.setattr(of_head, "func", _remembered(name, of_head.func))
        patch.setattr(head, "assess", _remembered("assessment", head.assess))
        patch.setattr(
            uncertainty, "stage_covariance", _remembered("covariance", uncertainty.stage_covariance)
        )
        yield
