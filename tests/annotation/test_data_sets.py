import pytest

from tests.benchmarks.annotation import data_set_errors


@pytest.mark.parametrize("key", ["wflw-98", "lapa-106"])
def test_an_outline_from_the_temple_is_proposed_fitted_and_converted(data, key):
    """Taken for iBUG's jaw, it is proposed and converted more than 10% off."""
    outline, _, _, fitted, converted = data_set_errors(key)
    assert max(outline, fitted, converted) < 0.07
