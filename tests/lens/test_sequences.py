"""Commands that follow one another, where something kept for speed could go stale."""

import pytest


def test_a_group_that_is_no_longer_reset_goes_on_from_training(open_console):
    """Reading the units fetches them from the batch, so only one of the two is read."""
    read, unread = open_console(), open_console()
    for lens in (read, unread):
        lens("addNet n -i 2 -t 2 CONTINUOUS 2 2 1; loadExamples xor.ex; train 1")
    unread("changeGroupType hidden -RESET_ON_EXAMPLE; doExample 0")
    assert unread("getObj hidden:0.outputHistory(0)") == read("getObj hidden:0.output") != "0.5"


def test_an_example_turns_the_bias_on_again(xor):
    xor("doExample; setObj bias:0.output 0.3; doExample")
    assert xor.number("bias:0.output") == 1


def test_a_new_group_is_silent_until_it_is_reset(xor):
    xor("addGroup more 1; addGroup context 1 ELMAN; elmanConnect more context -reset 0")
    xor("orderGroups bias context; doExample")
    assert xor.number("context:0.output") == 0
    xor("resetNet; doExample")
    assert xor.number("context:0.output") == 0.5


def test_a_chosen_example_leaves_what_its_hook_did_to_another_set(xor):
    xor("loadExamples xor.ex -set other; test 2")
    xor("setObj preExampleProc {resetExampleSets other}; doExample 3; setObj preExampleProc {}")
    xor("test 1")
    assert xor.number("currentExample.num") == 0
    xor("doExample")
    assert xor.number("currentExample.num") == 0


def test_paths_reach_the_weights_after_an_edit_is_taken_back(xor):
    path, simulation = "output:0.incoming(0).weight", xor.lens.simulation
    xor(f"setObj {path} 2")
    before = simulation.snapshot()
    simulation.connect("input", "output")
    simulation.restore(before)
    xor(f"setObj {path} 3")
    assert simulation.weights("bias->output").item() == 3


@pytest.mark.parametrize(
    ("hook", "run", "seen"),
    [
        ("", "train 1; doExample", "0 1 2 3 0"),
        ("", "doExample; doExample 3; doExample", "0 0 1"),
        ("if {[getObj currentExample.num] == 1} {resetExampleSets xor}", "train 1", "0 1 0 1"),
    ],
)
def test_a_hook_sees_and_moves_the_position_of_the_running_set(xor, hook, run, seen):
    xor(f"setObj postExampleProc {{lappend seen [getObj trainingSet.currentExampleNum]; {hook}}}")
    assert xor(f"{run}; set seen") == seen


@pytest.mark.parametrize("mode", ["RANDOMIZED", "PROBABILISTIC"])
def test_a_set_drawn_by_chance_gives_the_number_of_its_example(xor, mode):
    hook = "lappend places [getObj trainingSet.currentExampleNum]"
    hook += "; lappend numbers [getObj currentExample.num]"
    xor(f"exampleSetMode xor {mode}; setObj postExampleProc {{{hook}}}; train 3")
    assert xor("set places") == xor("set numbers")
