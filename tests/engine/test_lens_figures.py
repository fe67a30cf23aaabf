"""The errors that Lens reaches on the benchmark scripts, from the same weights."""

from pytest import approx

from tests.benchmarks import in_python


def test_xor():
    warmup_error, _, _ = in_python.xor()
    assert warmup_error == approx(1.705661, rel=1e-4)


def test_on_off():
    warmup_error, _, error = in_python.on_off()
    assert (warmup_error, error) == approx((34.9438, 16.22639), rel=1e-4)
