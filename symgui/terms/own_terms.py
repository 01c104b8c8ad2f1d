"""A researcher's own terms. Their code runs only when the user names it: no stored file can."""

import pickle
import re
import sys
import traceback
from pathlib import Path
from types import ModuleType

from symgui.errors import InputError
from symgui.runtime.workers import prepare_workers
from symgui.terms.catalogue import SHIPPED_TERMS, TERMS
from symgui.terms.term import Term

_MODULE = "own_terms"
_files: dict[str, Path] = {}
_loading: list[str] | None = None
"""The names that the file being loaded has registered so far."""


def register_term(name: str, term: type[Term]) -> None:
    """From now on recipes may weigh `term` by `name`, here and in a batch's worker processes."""
    if not (isinstance(term, type) and issubclass(term, Term)):
        raise InputError(f"the term {name}: must be a subclass of symgui.Term, not an instance of one")
    if name in SHIPPED_TERMS or not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise InputError(f"{name!r} cannot name a term: use a-z, 0-9 and _, and not a shipped term's name")
    term.title = vars(term).get("title") or name.replace("_", " ").capitalize()
    term.description = vars(term).get("description") or (term.__doc__ or "A term of your own.").strip()
    TERMS[name] = term
    _files.pop(name, None)
    if _loading is None:
        prepare_workers(name, _call_for_workers(name, term))
    else:
        _loading.append(name)


def _call_for_workers(name: str, term: type[Term]) -> bytes | None:
    """None for a class that another process could not import, such as a notebook's."""
    try:
        importable = hasattr(sys.modules.get(term.__module__), "__file__")
        return pickle.dumps((register_term, name, term)) if importable else None
    except (pickle.PicklingError, AttributeError):
        return None


def load_terms(path: str | Path) -> list[str]:
    """Run a Python file, and return the names that it gave to `register_term`."""
    path = Path(path)
    if path.suffix.lower() != ".py" or not path.is_file():
        raise InputError(f"{path}: is not a Python file of terms")
    source = path.read_bytes()
    if not (names := _run(source, path.resolve())):
        raise InputError(f"{path}: registers no term; it must call symgui.register_term(name, ItsClass)")
    for name in names:
        _files[name] = path.resolve()
        # Workers get the text, so that they run what this process runs, even if the file is edited meanwhile.
        prepare_workers(name, pickle.dumps((_run, source, path.resolve())))
    return names


def _run(source: bytes, path: Path) -> list[str]:
    global _loading
    module = sys.modules[_MODULE] = ModuleType(_MODULE)  # dataclasses look a class's module up there.
    module.__file__ = str(path)
    outer, _loading = _loading, (names := list[str]())
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        lines = [at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == str(path)]
        where = f"line {lines[-1]}: " if lines else ""
        raise InputError(f"{path}: {where}{type(error).__name__}: {error}") from error
    finally:
        _loading = outer
    return names


def files_of_terms(names: set[str]) -> list[Path]:
    """The files that were loaded for any of these terms."""
    return sorted({_files[name] for name in names & _files.keys()})
