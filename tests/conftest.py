import os
from contextlib import nullcontext
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The app's own folder: settings, models, caches, untitled projects and the log."""
    monkeypatch.setenv("SYMGUI_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True, scope="module")
def remembering(request):
    from tests.remembering import remembered_heads, remembered_networks

    is_of_interface = request.path.parent.name in ("gui", "cli")
    with remembered_networks(), remembered_heads() if is_of_interface else nullcontext():
        yield


def pytest_collection_modifyitems(items):
    """The slow files first, so that the workers end together."""
    items.sort(key=lambda item: item.path.parent.name not in ("gui", "cli", "tests"))


@pytest.fixture(scope="session")
def data():
    """The folder of real photos, scans and models, which is not part of the project."""
    folder = Path(os.environ.get("SYMGUI_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        reason = f"needs the real data: {folder} is missing (set SYMGUI_DATA)"
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    return folder


@pytest.fixture(scope="session")
def model():
    from symgui.model_store.library import load_model

    return load_model()


@pytest.fixture(scope="session")
def fixed_model():
    """For tests that point at spots on a seeded head, which a rebuilt model would make another head."""
    from symgui.model_store.library import import_template

    return import_template()


@pytest.fixture(scope="session")
def small_model():
    """Another tool's model: a coarse face with no eyeballs and no expressions, its albedo borrowed."""
    from symgui.model_import.complete import complete
    from symgui.model_store.library import load_model
    from tests.model_files import stranger

    model = load_model()  # Not the fixture, which some modules override.
    return complete(stranger(model)[0], model, "small", digest="5" * 64)


@pytest.fixture
def own_terms(monkeypatch):
    """Terms that the test registers are gone after it."""
    from symgui.terms.catalogue import SHIPPED_TERMS, TERMS

    monkeypatch.setattr("symgui.runtime.workers._preparations", {})
    yield
    for name in TERMS.keys() - SHIPPED_TERMS:
        del TERMS[name]
