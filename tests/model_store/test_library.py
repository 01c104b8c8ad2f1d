import shutil
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from symgui.errors import Cancelled, InputError
from symgui.io.models.ict import model_files
from symgui.model_import.corrections import Corrections
from symgui.model_store import catalogue, importing, library, store
from symgui.model_store.install import install_model, remove_model
from symgui.model_store.library import find_model, load_model
from symgui.model_store.summary import available_models
from tests import model_files as files


@pytest.fixture
def derivations(monkeypatch, small_model):
    """Skips the slow registration, which has its own tests, and lists the names that asked for it."""
    names = []

    def derive(raw, template, name, digest, report):
        names.append(name)
        return replace(small_model, name=name, digest=digest, source=raw.source)

    monkeypatch.setattr("symgui.model_import.complete.complete", derive)
    monkeypatch.setattr(library, "_recent", {})
    return names


@pytest.fixture
def file(tmp_path, derivations):
    return files.write_eos(tmp_path / "My Face.bin", files.random_model())


def load_afresh(path):
    library._recent.clear()
    return load_model(path)


def test_a_model_is_derived_once_for_its_content(file, derivations):
    first = load_model(file)
    assert load_model(str(file)) is first
    again = load_afresh(shutil.copy(file, file.with_name("copy.bin")))
    assert (again.name, again.digest, derivations) == ("copy", first.digest, ["My Face"])
    assert np.array_equal(again.albedo.basis, first.albedo.basis)

    files.write_eos(file, files.random_model(seed=1))
    assert load_model(file).digest != first.digest
    assert find_model(file, first.digest).digest == first.digest
    with pytest.raises(InputError, match="no longer the model"):
        find_model(file, "0" * 64)


def test_another_template_means_another_derivation(file, model, monkeypatch):
    first = load_model(file)
    store.write_corrections(first.digest, Corrections({"nose_tip": 3}))
    monkeypatch.setattr(library, "import_template", lambda: replace(model, digest="newer"))
    second = load_afresh(file)
    assert second.digest != first.digest
    assert second.anchor_points(["nose_tip"]).nearest_vertices() == 3


def test_a_model_that_lay_only_in_the_cache_outlives_its_files_and_the_cache(file):
    digest = load_model(file).digest
    file.unlink()
    store.cache_folder().mkdir(parents=True, exist_ok=True)
    store.imported_file(digest).rename(store.cached_file(digest))
    assert find_model(file, digest).digest == digest
    shutil.rmtree(store.cache_folder())
    assert find_model(file, digest).digest == digest


def test_a_damaged_or_unwritable_copy_only_costs_time(file, home, derivations):
    digest = load_model(file).digest
    store.imported_file(digest).write_bytes(b"PK")
    assert load_afresh(file).digest == digest
    shutil.rmtree(home)
    home.write_text("a file where the folder should be")
    assert load_afresh(file).digest == digest and len(derivations) == 3


def test_corrections_reach_every_load_and_can_be_taken_back(file):
    plain = load_model(file)
    corrections = Corrections().with_anchor("chin", 11).with_partner(5, 8).with_partner(5, 9)
    store.write_corrections(plain.digest, corrections)
    for model in (load_model(file), install_model(str(file))):
        assert np.array_equal(model.anchor_points(["chin"]).of(model.shape.mean)[0], model.shape.mean[11])
        assert model.mirror[[5, 9, 8]].tolist() == [9, 5, plain.mirror[8]]
    store.write_corrections(plain.digest, corrections.with_anchor("chin", None).with_partner(9, None))
    assert load_model(file) is plain
    store.write_corrections(plain.digest, Corrections({"chin": 10**6}))
    with pytest.raises(InputError, match="no vertex 1000000"):
        load_model(file)


def test_install_list_and_remove(file):
    digest = install_model(str(file)).digest
    files.write_eos(file, files.random_model(seed=1))
    with pytest.raises(InputError, match="another model has this name"):
        install_model(str(file))
    with pytest.raises(InputError, match="cannot name a model"):
        install_model(str(file), "../outside")
    file.unlink()
    assert load_afresh("MY-FACE").digest == find_model(file, digest).digest == digest
    (store.installed_folder() / "broken.symmodel").write_text("no")
    built_in, shaded, broken, mine = available_models()
    assert shaded.digest == load_model(shaded.name).digest
    assert (built_in.name, mine.name) == ("built-in", "my-face")
    assert "12 shape" in mine.contents and "eos" in mine.source and "Damaged" in broken.contents
    assert install_model(str(store.installed_files()["my-face"]), "broken").digest == digest
    remove_model("my-face")
    with pytest.raises(InputError, match="no installed model"):
        load_model("my-face")


@pytest.mark.parametrize("act", [install_model, load_model])
def test_a_locked_model_says_where_to_apply(act):
    with pytest.raises(InputError, match=r"apply at https://flame\.is\.tue\.mpg\.de"):
        act("FLAME")


def test_the_pinned_ict_files_are_in_the_readers_order(tmp_path):
    names = catalogue.KNOWN_MODELS["ict-facekit"].download.files
    for name in names:
        (tmp_path / name).touch()
    assert [file.name for file in model_files(tmp_path)] == sorted(names)


class Maker(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        faulty = self.path.endswith(("jawOpen.obj", ".npz"))
        if faulty and self.server.fault == "refused":
            return self.send_error(403)
        if file := self.send_head():
            with file:
                content = file.read()
            spoilt = {"cut": content[:100], "changed": content.replace(b"1", b"2")}
            self.wfile.write(spoilt.get(self.server.fault, content) if faulty else content)
        return None

    def log_message(self, *_):
        pass


@pytest.fixture
def maker(tmp_path, monkeypatch, derivations):
    """A server on this machine, which stands in for both makers."""
    folder = files.write_ict(tmp_path / "served", files.random_model())
    files.write_gnm(folder / "gnm_head.npz", files.random_model())
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Maker, directory=folder))
    server.fault, server.asked = None, []
    address, served = f"http://127.0.0.1:{server.server_port}", model_files(folder)
    downloads = {
        "ict-facekit": catalogue.Download(
            address, tuple(f.name for f in served), 20_000, importing.content_hash(served)
        ),
        "gnm": catalogue.Download(address, ("gnm_head.npz",), 5000),
    }
    for name, download in downloads.items():
        monkeypatch.setitem(
            catalogue.KNOWN_MODELS, name, replace(catalogue.KNOWN_MODELS[name], download=download)
        )
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()
    yield server
    server.shutdown()
    server.server_close()
    thread.join()


@pytest.mark.parametrize(("name", "source"), [("ICT-FaceKit", "USC"), ("gnm", "Google")])
def test_download(maker, name, source):
    reports = []
    install_model(name, report=lambda step, done: reports.append((step, done)))
    assert source in load_afresh(name).source
    assert reports[0][0].startswith("Downloading") and [done for _, done in reports] == sorted(
        done for _, done in reports
    )
    assert [file.suffix for file in store.installed_folder().rglob("*") if file.is_file()] == [".symmodel"]


@pytest.mark.parametrize(
    ("name", "fault", "cause"),
    [
        *(
            (name, *case)
            for name in ("ict-facekit", "gnm")
            for case in (("cut", "cut after 100"), ("refused", "403"))
        ),
        ("ict-facekit", "changed", "hash"),
        ("gnm", "changed", "damaged"),
    ],
)
def test_a_failed_download_installs_nothing_and_can_be_tried_again(maker, name, fault, cause):
    maker.fault = fault
    with pytest.raises(InputError, match=cause):
        install_model(name)
    assert store.installed_files() == {} and not list(store.installed_folder().rglob("*partial*"))
    maker.fault = None
    assert install_model(name).name == name
    if name == "ict-facekit":
        assert maker.asked.count("/identity000.obj") == (2 if fault == "changed" else 1)


def test_a_cancelled_or_unanswered_download(maker):
    def cancel(step, done):
        raise Cancelled

    with pytest.raises(Cancelled):
        install_model("gnm", report=cancel)
    maker.shutdown()
    maker.server_close()
    with pytest.raises(InputError, match="cannot be downloaded"):
        install_model("gnm")
    assert not [file for file in store.installed_folder().rglob("*") if file.is_file()]
