"""After `seed N`, a script builds the network that Lens builds on Linux."""

import ctypes
import platform
from pathlib import Path

import numpy as np
import pytest

from simulator.lens.errors import ScriptError
from simulator.lens.random_numbers import Drand48, GlibcRandom
from tests.lens.seeded_scripts import figures, write_script

START = "seed 7; addNet n; addGroup a 8 INPUT; addGroup b 100; addGroup c 8 OUTPUT"
NEXT_NUMBERS = "list [getObj numLinks] [rand -2 3] [randInt 5 900]"
# After each line, what the CNBC line of Lens gave for NEXT_NUMBERS and then for a test's error.
FROM_LENS = {
    "connectGroups a b -p FULL -s 0.59": ("1708 -0.0811114 27", 34.2408),
    "connectGroups a b -p RANDOM -s 0.59": ("1393 0.416852 27", 33.9777),
    "connectGroups a b -p FIXED_IN -s 0.59": ("1308 -0.389616 725", 33.5193),
    "connectGroups a b -p FIXED_OUT -s 0.59": ("1372 -0.299091 137", 35.3353),
    "connectGroups a b -p FAIR -s 0.59": ("1308 -0.389616 278", 36.2806),
    "connectGroups a b -p FAN -s 0.59": ("1372 -0.299091 27", 40.0914),
    "connectGroups a b -p ONE_TO_ONE -s 0.59": ("916 1.81653 27", 35.0122),
    "connectGroups a b c -p FAIR -s 0.4 -t extra -bi": ("2148 0.730829 115", 33.2167),
    "connectUnits {a:3 a:1} {b:9 c:2 b:0} -bi; connectGroupToUnits a {b:5 b:2} -m 1": (
        "936 0.439263 27",
        35.4823,
    ),
    "connectGroups a b; freezeWeights -g c; resetNet": ("1708 1.09934 27", 40.218),
    "connectGroups a b; randWeights -g {c b} -u {b:4 b:1} -r 0.5": ("1708 1.12052 27", 59.3768),
    "connectGroups a b; lesionLinks {c b} -p 0.3; lesionUnits b 0.2": ("1187 1.224 27", 48.6105),
    "connectGroups a b; lesionLinks c -p 0.3 -v 0.1": ("1708 -0.1503 27", 87.9361),
    "seed 0; addNet m 8 5 ELMAN 8": ("118 1.04829 713", 40.1336),
    "seed -3; rand; randInt; resetNet": ("908 -0.919786 406", 107.086),
    "loadExamples encoder.ex; moveExamples encoder held 0.5": ("908 -1.36913 27", 18.9689),
    "loadExamples encoder.ex; moveExamples encoder all -copy; resetNet": (
        "908 1.24564 27",
        31.7622,
    ),
}
RECORDED = Path(__file__).with_name("seeded_scripts.txt").read_text().splitlines()  # from CNBC
SPARSE = "addNet n 4 4; connectGroups input output -p FIXED_IN -s 0.5 -t sparse"


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it compares with glibc")
@pytest.mark.parametrize("seed", [0, 1, 2**31 + 5, 2**32 - 1])
def test_the_generators_are_those_of_the_c_library(seed):
    libc = ctypes.CDLL(None)
    libc.drand48.restype = ctypes.c_double
    libc.srand48(ctypes.c_long(seed))
    libc.srandom(ctypes.c_uint(seed))
    reals, integers = Drand48(seed), GlibcRandom(seed)
    drawn = [reals.next(), *reals.take(20_000), reals.next(), *reals.take(3), reals.next()]
    assert drawn == [libc.drand48() for _ in drawn]
    for count in 3, 20_000:
        expected = np.float32([2 * libc.drand48() - 1 for _ in range(count)])
        assert reals.deviates(count).tolist() == expected.tolist()
    for size in 5, 20_000:  # The long shuffle is compiled.
        order = list(range(size))
        for place in range(size - 1):
            partner = place + libc.random() % (size - place)
            order[place], order[partner] = order[partner], order[place]
        assert integers.shuffles(size, [size], size).tolist() == [order]
        assert integers.next() == libc.random()


@pytest.mark.parametrize("line", FROM_LENS)
def test_a_seeded_script_starts_as_in_lens(scripts, line):
    numbers, error = FROM_LENS[line]
    scripts(f"{START}; connectGroups b c; {line}; loadExamples encoder.ex")
    assert scripts(NEXT_NUMBERS) == numbers
    assert float(scripts("test; set Test(totalError)")) == pytest.approx(error, rel=2e-5)


def test_weights_that_lens_trained_fit_a_seeded_sparse_network(scripts):
    scripts("source fixed-in.in")
    assert scripts("set Test(examplesCorrect)") == "8"
    assert scripts.number("error") == pytest.approx(0.02849, abs=1e-5)


def test_weights_from_another_run_are_refused_for_unseeded_random_links(lens):
    lens(f"seed; {SPARSE}; saveWeights w; loadWeights w; {SPARSE}")
    before = lens.number("output:0.incoming(0).weight")
    with pytest.raises(ScriptError, match=r"cannot fit .* give `seed N`"):
        lens("loadWeights w")
    assert lens.number("output:0.incoming(0).weight") == before


def test_links_from_the_default_seed_take_only_weights_saved_from_them(open_console):
    first, second = open_console(trusted=True), open_console()
    first(f"{SPARSE}; setObj output:0.incoming(5).weight 9; saveWeights w")
    first(f"seed 2; {SPARSE}; saveWeights seeded")
    second(f"{SPARSE}; loadWeights w")
    with pytest.raises(ScriptError, match=r"cannot fit .* give `seed N`"):
        second("loadWeights seeded")
    assert second.number("output:0.incoming(5).weight") == 9


def test_links_drawn_after_examples_were_shuffled_refuse_the_weights_of_lens(scripts):
    scripts("source fixed-in.in; exampleSetMode encoder PERMUTED; test")
    network = "addNet e 8 10 8; disconnectGroups input hidden"
    with pytest.raises(ScriptError, match="after examples ran in a random order"):
        scripts(
            f"{network}; connectGroups input hidden -p FIXED_IN -s 0.5; loadWeights fixed-in.wt"
        )


@pytest.mark.parametrize("line", RECORDED, ids=lambda line: line.split()[0])
def test_a_generated_script_has_the_links_and_first_error_of_lens(lens, line, store_thin):
    number, *expected = line.split()
    if int(number) % 3 == 0:
        store_thin(0.7)
    lens.lens.source(write_script(int(number), lens.folder))
    links, checksum, weights, error = figures(lens.printed)
    assert [links, checksum] == expected[:2]
    assert float(weights) == pytest.approx(float(expected[2]), abs=2e-3)
    assert float(error) == pytest.approx(float(expected[3]), rel=1e-4)


def test_single_links_of_one_type_are_in_the_order_of_their_groups(lens):
    lens("addNet n; addGroup a 2; addGroup b 2; addGroup c 1 -BIASED; connectUnits b:0 c:0 -t x")
    lens("connectUnits bias:0 c:0; connectUnits a:1 c:0 -t x; connectGroupToUnits bias c:0 -t x")
    assert lens("lmap b {0 1 2 3} {getObj c:0.block($b).unit.name}") == "a:1 b:0 bias:0 bias:0"


def shared_type(size, links):
    groups = f"addGroup a {size} INPUT; addGroup b 20 INPUT; addGroup c 3 OUTPUT"
    return f"seed 1; addNet n; {groups}; {links}"


def without_checksum(console, name):
    """Make a weight file into one that Lens could have written."""
    console.file(name, (console.folder / name).read_bytes().partition(b"# pattern")[0])


@pytest.mark.parametrize(
    "links", ["connectGroups {a b} c -p FIXED_IN -s 0.1 -t x", "connectUnits {a:1 b:1} c:0 -t x"]
)
def test_large_groups_that_share_a_type_take_only_our_own_weights(lens, links):
    network = shared_type(800, links)
    lens(f"{network}; setObj c:0.incoming(1).weight 9; saveWeights w; {network}; loadWeights w")
    assert lens.number("c:0.incoming(1).weight") == 9
    without_checksum(lens, "w")
    with pytest.raises(ScriptError, match=r"type 'x' reach 'c' .* its own -type"):
        lens(f"{network}; loadWeights w")
    assert lens.number("c:0.incoming(1).weight") != 9


@pytest.mark.parametrize(
    ("size", "links"),
    [
        (500, "connectGroups {a b} c -p FIXED_IN -s 0.1 -t x"),
        (800, "connectGroups {a b} c -p FIXED_IN -s 0.1"),
        (800, "connectGroups {a b} c -t x"),
        (800, "connectUnits a:0 c:0 -t x; connectUnits b:0 c:1 -t x"),
    ],
)
def test_links_whose_order_is_certain_take_the_weights_of_lens(lens, size, links):
    lens(f"{shared_type(size, links)}; saveWeights w")
    without_checksum(lens, "w")
    assert lens("loadWeights w") == "w"
