import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator.formats.numbers import as_numbers

WORDS = st.from_regex(r"[-+]?([0-9]{1,17}\.?[0-9]{0,17}|\.[0-9]{1,17})(e-?[0-9])?", fullmatch=True)


@given(st.lists(WORDS.map(str.strip)), st.sampled_from([" ", "\t", " \r\n"]))
def test_numbers_are_read_exactly_as_python_reads_them(words, gap):
    assert as_numbers(gap.join(words).encode()).tobytes() == np.array(words, float).tobytes()


def test_no_word_of_a_long_text_is_cut_in_two():
    numbers = np.arange(100_000) / 8
    np.testing.assert_array_equal(as_numbers(" ".join(map(str, numbers)).encode()), numbers)


@pytest.mark.parametrize("word", [b".", b"-.", b"--1", b"1-", b"1.2.3", b"1,5", b"x", b"1\0"])
def test_other_words_are_refused(word):
    with pytest.raises(ValueError, match="could not convert"):
        as_numbers(b"1 " + word)
