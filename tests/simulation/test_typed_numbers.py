import pytest

from simulator import SimulatorError
from simulator.model.parameters import PARAMETERS


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("learning_rate", "0,001", 0.001),
        ("learning_rate", "1.250", 1.25),
        ("min_weight", "−2,5", -2.5),
        ("num_updates", "1,000", 1000),
        ("num_updates", "10 000", 10000),
    ],
)
def test_a_number_is_read_as_people_write_it(name, text, value):
    assert PARAMETERS[name].checked(text) == value


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("learning_rate", "1,250", "with no comma"),
        ("num_updates", "2,5", "whole number"),
        ("momentum", "50%", "from 0 to 1, not"),
    ],
)
def test_a_doubtful_number_is_refused(name, text, message):
    with pytest.raises(SimulatorError, match=message):
        PARAMETERS[name].checked(text)
