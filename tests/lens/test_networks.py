"""Building and running networks from scripts, and the faults of Lens that do not show here."""

import numpy as np
import pytest

from simulator import SimulatorWarning
from simulator.lens.errors import ScriptError


def test_a_name_in_use_replaces_that_network(xor):
    assert xor("addNet xor 3 1; list [useNet] [getObj numInputs]") == "xor 3"


def test_a_failed_add_net_leaves_the_old_one(xor):
    assert xor("list [catch {addNet xor 3 0}] [getObj numInputs]") == "1 2"


def test_contexts_are_numbered_as_in_lens(lens):
    lens("addNet n 2 3 ELMAN 2 3 ELMAN 1 ELMAN")
    names = " ".join(group.name for group in lens.lens.simulation.network.groups)
    assert names == "bias input context hidden hidden2 context3 hidden3 context4 output"


def test_addresses_outlast_renaming(xor):
    xor("setObj hidden:1.name second; getObj hidden.num")
    assert xor("getObj hidden:1.name") == "second"
    xor("setObj hidden.name middle")
    names = "list [getObj middle:0.name] [getObj hidden:0.num] [getObj middle:1.name]"
    assert xor(names) == "hidden:0 0 second"
    assert xor("list [catch {getObj hidden.num}] [getObj second.num]") == "1 1"


def test_remembered_paths_follow_the_network(xor):
    read = "list [getObj group(2).numUnits] [getObj trainingSet.numExamples]"
    assert xor(read) == "2 4"
    assert xor(f"moveExamples xor few 0 3; useTrainingSet few; {read}") == "2 3"
    assert xor(f"orderGroups bias input output; {read}") == "1 3"
    assert xor(f"addNet other 1 5 1; useTrainingSet xor; {read}") == "5 1"


def test_a_repeated_link_is_refused_by_the_command_that_repeats_it(xor):
    xor("connectUnits input:0 output:0")
    assert xor("list [catch {connectUnits input:0 output:0}] [getObj numLinks]") == "1 10"


def test_a_seed_repeats_a_whole_run(xor):
    run = "seed 7; resetNet; train 9; list [getObj error] [rand]"
    xor("exampleSetMode xor RANDOMIZED; setObj batchSize 3; changeGroupType hidden +OUT_NOISE")
    first = xor(run)
    assert xor(f"resetExampleSets xor; {run}") == first
    assert xor(run.replace("7", "8")) != first


def test_networks_share_a_sets_position(xor):
    xor("doExample; resetNet; addNet other 2 1; useTrainingSet xor; doExample")
    assert xor("useNet xor; doExample; getObj currentExample.num") == "2"


def test_reports_look_like_lenss(xor):
    result = xor("randWeights -r 0; steepest 3 -r 2")
    assert xor.printed.splitlines() == [
        "Performing 3 updates using Steepest Descent...",
        "__Update____Error___UnitCost__Wgt.Cost__Grad.Lin__TimeUsed__TimeLeft__",
        *xor.printed.splitlines()[2:4],
    ]
    assert xor.printed.splitlines()[3].startswith("      3)   2.77259   0.00000   0.00000      -")
    assert result.startswith("Performed 3 updates\nTotal time elapsed: ")
    assert xor("test -r").splitlines()[:3] == [
        "Test results on 4 examples, 4 ticks:",
        "                     Network",
        "Error total:         2.77259",
    ]


def test_overflow_is_said_plainly(xor):
    xor("groupType output OUTPUT LINEAR; setObj learningRate 1e6")
    with pytest.warns(SimulatorWarning, match="overflowed"):
        assert "overflowed" in xor("steepest 500")


def test_a_hook_may_test_and_load_while_training(xor):
    xor("verbosity 0; saveWeights w; train 6; saveWeights plain -v 2; resetNet; loadWeights w")
    xor("setObj postUpdateProc {loadExamples xor.ex -s t; test; lappend seen $Test(totalError)}")
    assert xor("train 6; saveWeights hooked -v 2; llength $seen") == "6"
    assert (xor.folder / "hooked").read_bytes() == (xor.folder / "plain").read_bytes()


@pytest.mark.parametrize("line", ["train 1", "deleteNets", "addNet b", "deleteExampleSets *"])
def test_a_hook_may_not_pull_the_network_away(xor, line):
    with pytest.raises(ScriptError, match="A hook cannot"):
        xor(f"setObj preExampleProc {{{line}}}; train 1")


def test_each_output_group_has_its_own_entries_in_test(lens):
    lens.file("two.ex", "I: 1 T: 1 0; 2 I: 0 T: 0 1;")
    lens("addNet n -i 2 1 1 OUTPUT 1 OUTPUT; loadExamples two.ex; test")
    for group in ("output", "output2"):
        keys = (f"$Test({group}.{key}Error)" for key in ("total", "example", "tick"))
        figures = list(map(float, lens(f"list {' '.join(keys)}").split()))
        error = lens.number(f"{group}.error")
        assert figures == pytest.approx([error, error / 2, error / 3], rel=1e-5)
        assert 0 < error < lens.number("error")


@pytest.mark.parametrize("kind", ["CONTINUOUS", "SRBPTT"])
def test_do_example_has_a_backward_pass_through_time(lens, kind):
    lens.file("s.ex", "min: 1; 3 I: 1 T: 1 I: 0 T: 0 I: 1 T: 0;")
    lens(f"addNet n -i 3 -t 2 {kind} 1 2 1; connectGroups hidden hidden; loadExamples s.ex")
    link = "hidden:0.incoming(1)"
    lens("doExample 0 -train")
    derivative, weight = lens.number(f"{link}.deriv"), lens.number(f"{link}.weight")

    def error_at(value):
        return float(lens(f"setObj {link}.weight {value}; test; getObj error"))

    assert derivative != 0
    slope = (error_at(weight + 0.05) - error_at(weight - 0.05)) / 0.1
    assert derivative == pytest.approx(slope, rel=0.02)


def test_without_a_criterion_events_run_their_length(lens):
    lens.file("s.ex", "max: 2; I: 1 T: 1;")
    lens("addNet n -i 2 -t 4 CONTINUOUS 1 1 -STANDARD_CRIT; loadExamples s.ex")
    assert lens("setObj testGroupCrit 1; test; set Test(numTicks)") == "9"


def test_histories_hold_the_last_example_of_a_test(lens):
    lens.file("s.ex", "I: 9 T: 0; 3 I: 1 T: 1 I: 2 T: 0 I: 3 T: .5;")
    lens("addNet n -i 3 1 1; loadExamples s.ex; test")
    slots = "lmap t {0 1 2} {getObj %s([expr {([getObj exampleHistoryStart] + $t) %% 3}])}"
    assert lens(slots % "input:0.outputHistory") == "1 2 3"
    assert lens(slots % "output:0.targetHistory") == "1 0 0.5"
    assert lens(slots % "eventHistory") == "0 1 2"
    assert lens("setTime -history 2; lmap t {0 1} {getObj input:0.outputHistory($t)}") == "3 2"


def test_saved_parameters_come_back(xor):
    xor("setObj hidden.gain 2; setObj momentum .5; setObj postEpochProc {set a {b c}}")
    xor("saveParameters p.tcl; addNet xor 2 2 1; source p.tcl")
    fields = "lmap f {hidden.gain output.gain momentum postEpochProc} {getObj $f}"
    assert xor(fields) == "2 - 0.5 {set a {b c}}"


def test_examples_can_be_edited_through_paths(xor):
    event = "trainingSet.example(1).event(0)"
    xor(f"setObj {event}.input.val(0) 7; setObj {event}.proc {{set ran 1}}")
    xor("setObj set(0).name logic; setObj logic.example(1).name odd; doExample 1")
    assert xor("list [getObj input:0.output] $ran [getObj currentExample.name]") == "7 1 odd"
    assert xor("getObj trainingSet.name") == "logic"


@pytest.mark.parametrize(
    "path",
    [
        *("{}", "root", "hidden", "hidden.unit", "hidden:0", "hidden:0.block(1)", "xor.output"),
        *("hidden:0.incoming2(1)", "trainingSet", "currentExample.event(0).input"),
    ],
)
def test_every_field_of_every_object_can_be_listed(xor, path):
    listing = xor(f"doExample; getObj {path}").splitlines()
    assert all(": " in line for line in listing)
    assert len(xor(f"getObj {path} -depth 2").splitlines()) >= len(listing) > 0


def test_link_lesions_add_noise_or_replace(xor):
    xor("randWeights -m 5 -r 0; lesionLinks hidden -r .1 -flat; lesionLinks output -r .1 -f -d")
    simulation = xor.lens.simulation
    assert 0 < np.abs(simulation.weights("input->hidden") - 5).max() <= 0.1
    assert 0 < np.abs(simulation.weights("hidden->output")).max() <= 0.1


def test_a_network_without_an_error_still_runs_its_updates(lens):
    lens("addNet n; addGroup in 2 INPUT; addGroup out 1; connectGroups in out -m 1 -r 0")
    lens.file("s.ex", "I: 1 0;")
    lens("loadExamples s.ex; setObj weightDecay 0.5; steepest 2")
    assert lens("getObj out:0.incoming(1).weight") == "0.25"


def test_lesions_and_reset_derivs_show_in_the_units_at_once(xor):
    read = "list [getObj hidden:0.output] [getObj output:0.inputDeriv]"
    assert "0" not in xor(f"doExample 1 -train; {read}").split()
    assert xor(f"lesionUnits hidden:0; resetDerivs; {read}") == "0 0"


def test_a_network_without_links_can_be_trained(xor):
    for _ in range(8):  # Where its empty buffers lie in memory must not matter.
        assert (
            xor("addNet bare 2 1; deleteLinks; useTrainingSet xor; train 2; getObj totalUpdates")
            == "2"
        )


def test_a_lesioned_unit_reads_as_it_does_in_lens(xor):
    xor("lesionUnits hidden:0; doExample 1 -train")
    fields = ("input", "output", "inputDeriv", "outputDeriv")
    assert [xor(f"getObj hidden:0.{field}") for field in fields] == ["-", "0", "-", "0"]
    assert xor("healUnits; doExample 1; getObj hidden:0.input") != "-"


def test_a_name_that_several_units_have_means_the_first(lens):
    lens("addNet n 3 3 2")
    lens("foreach {unit name} {hidden:2 x hidden:1 x output:0 x} {setObj $unit.name $name}")
    assert lens("path -u x") == "group(2).unit(1)"
    lens("setObj hidden.unit(1).name z")
    assert lens("list [path -u x] [path -u z]") == "group(2).unit(2) group(2).unit(1)"
