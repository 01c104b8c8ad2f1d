from tests.benchmarks import accuracy, kept


def test_a_left_out_model_is_built_again_when_its_code_data_or_people_change(tmp_path, monkeypatch):
    source, photo = tmp_path / "symgui/training/albedo.py", tmp_path / "london/neutral/001.jpg"
    for path in (source, photo):
        path.parent.mkdir(parents=True)
        path.write_text("one")
    built = []

    def build(london, path, names):
        built.append(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()

    monkeypatch.setattr(kept, "ROOT", tmp_path)
    monkeypatch.setattr(accuracy, "DATA", tmp_path)
    monkeypatch.setattr(accuracy, "build_built_in_model", build)
    assert [accuracy.model_without([]), accuracy.model_without([])] == built * 2
    for path in (source, photo):
        path.write_text("two")
        accuracy.model_without([])
    accuracy.model_without([photo])
    assert len(set(built)) == 4
