from tests.fuzz_files import fuzz


def test_damaged_files_are_read_or_refused_in_one_line(tmp_path):
    counts = fuzz(tmp_path, rounds=60, seed=0)
    assert all(outcomes["refused"] for outcomes in counts.values())
