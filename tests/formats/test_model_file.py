import os

import numpy as np
import pytest

import simulator
from simulator import SimulatorError
from simulator.formats.bundled import bundled_examples, bundled_folders

MODEL = """
seed = 7
test_on = "slow"
connections = ["in -> middle", { link = "in, middle -> out", learning_rate = 0.3 }]

[parameters]
momentum = 0.5

[groups.in]
size = 2
types = ["input"]

[groups.middle]
size = 3
gain = 2

[groups.out]
size = 1
types = ["OUTPUT", "LINEAR"]
units = ["sum"]

[sets]
quick = { file = "data.ex" }
slow = { file = "data.ex", max_time = 2 }
"""


@pytest.fixture
def model(tmp_path):
    path = tmp_path / "adder" / "model.toml"
    path.parent.mkdir()
    path.write_text(MODEL)
    path.with_name("data.ex").write_text("I: 0 1 T: 1;\nI: 1 1 T: 2;")
    return path


def test_a_model_says_everything_about_a_simulation(model):
    sim = simulator.load(model)
    assert (sim.title, sim.seed, sim.training_set, sim.testing_set) == ("adder", 7, "quick", "slow")
    assert (sim.get("momentum"), sim.get("gain", "middle")) == (0.5, 2)
    assert [sim.get("learning_rate", p) for p in ("in->middle", "in->out")] == [0.1, 0.3]
    assert [sim.get("max_time", name) for name in sim.sets] == [1, 2]
    assert sim.network.group("out").unit_names == ("sum",)
    assert (sim.history.markers, sim.earlier_runs) == ((), ())


def test_the_seed_may_come_from_the_file_or_the_caller(model):
    own, same, other = (simulator.load(model.parent, s).weights("in->out") for s in (None, 7, 8))
    assert np.array_equal(own, same)
    assert not np.array_equal(own, other)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seed", "sead", "no key 'sead'. Did you mean 'seed'"),
        ("momentum", "momentun", r"\[parameters\]: .*Did you mean 'momentum'"),
        ("0.5", "5", r"\[parameters\]: momentum must be a number from 0 to 1"),
        ("size = 3", "sise = 3", r"\[groups.middle\]: .*Did you mean 'size'"),
        ("size = 3", "", r"\[groups.middle\]: It needs 'size'"),
        ("size = 3", 'size = "3"', "Expected a whole number, got text in quotes for 'size'"),
        ("gain", "gian", r"\[groups.middle\]: .*Did you mean 'gain'"),
        ('"LINEAR"', '"linaer"', r"\[groups.out\]: .*Did you mean 'linear'"),
        ("in -> middle", "in -> midle", "connection 'in -> midle': .*Did you mean 'middle'"),
        ('"slow"', '"slwo"', "test_on: .*Did you mean 'slow'"),
        ("data.ex", "date.ex", r"\[sets.quick\]: .*Did you mean 'data.ex'"),
        ("seed = 7", "gain = 7", r"'gain' belongs under \[parameters\]"),
        ("gain = 2", "connections = []", "'connections' belongs at the top"),
        ("seed = 7", "seed 7", "not valid TOML.*line 2"),
        ("7", "[" * 5000, "nest too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_names_the_file_the_place_and_the_cause(model, old, new, message):
    model.write_text(MODEL.replace(old, new, 1))
    with pytest.raises(SimulatorError, match=rf"model\.toml: .*{message}"):
        simulator.load(model)


@pytest.mark.parametrize("ending", ["\r\n", "\r"], ids=repr)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_model_may_be_saved_by_any_editor(tmp_path, encoding, ending):
    (folder := tmp_path / "mes modèles").mkdir()
    (folder / "thé vert.ex").write_bytes(f"I: 1{ending}T: 0;".encode(encoding))
    text = """title = "Café"
        groups.in = { size = 1, types = ["input"] }
        sets.tea.file = "thé vert.ex"
    """
    (folder / "model.toml").write_bytes(text.replace("\n", ending).encode(encoding))
    sim = simulator.load(folder)
    assert (sim.title, sim.examples().values.tolist()) == ("Café", [1, 0])


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("title = “XOR”", "straight quotation marks"),
        ("seed =\xa02", "no-break space"),
        ('file = "data\\set.ex"', "write / for"),
        ("momentum = 0,5", "decimals with a point"),
    ],
)
def test_a_slip_that_is_hard_to_see_is_named(tmp_path, line, advice):
    (tmp_path / "model.toml").write_text(f"# Mine\n{line}\n", encoding="utf-8")
    with pytest.raises(SimulatorError, match=f"line 2.*{advice}"):
        simulator.load(tmp_path)


def test_a_file_is_found_whatever_its_case_and_however_its_accents_are_stored(model):
    model.with_name("Sets").mkdir()
    model.with_name("data.ex").rename(model.parent / "Sets" / "Donne\u0301es.EX")
    model.write_text(MODEL.replace("data.ex", "sets/données.ex"), encoding="utf-8")
    assert len(simulator.load(model).examples()) == 2


def test_a_model_cannot_name_a_file_outside_its_folder(model, tmp_path):
    outside = model.with_name("data.ex").rename(tmp_path / "data.ex")
    for name in "../data.ex", outside.as_posix():
        model.write_text(MODEL.replace("data.ex", name))
        with pytest.raises(SimulatorError, match="outside the model's folder"):
            simulator.load(model)


@pytest.mark.skipif(os.name == "nt", reason="making links needs a privilege")
@pytest.mark.parametrize("link", ["data.ex", "data.ex.gz"])
def test_nor_can_it_reach_one_through_a_link(model, tmp_path, link):
    outside = model.with_name("data.ex").rename(tmp_path / "data.ex")
    model.with_name(link).symlink_to(outside)
    with pytest.raises(SimulatorError, match="outside the model's folder"):
        simulator.load(model)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("onoff", "Did you mean 'on-off'"),
        ("adder/modle.toml", r"Did you mean 'adder.model\.toml'"),
        ("adder/data.ex", "neither a model.toml nor a .pdp"),
        (".", "has no model.toml"),
    ],
)
def test_a_source_that_is_not_one(model, tmp_path, monkeypatch, source, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SimulatorError, match=message):
        simulator.load(source)


def test_the_users_own_model_beats_its_bundled_namesake(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model.parent.rename("xor")
    assert simulator.load("xor").seed == 7


def test_the_gallery_lists_every_folder_with_assignments_first():
    gallery = bundled_examples()
    assert {example.name for example in gallery} == set(bundled_folders())
    assert gallery[0].name == "on-off"
    assert [example.name for example in gallery if example.start_here] == ["xor"]


@pytest.mark.parametrize("example", bundled_examples(), ids=lambda example: example.name)
def test_every_bundled_example_opens_and_explains_itself(example):
    sim = simulator.load(example.name)
    assert sim.title == example.title
    assert sim.description and example.question.endswith("?")


def test_on_off_has_its_links_and_sets():
    sim = simulator.load("on-off")
    assert sim.network.link_count == 398
    assert list(sim.sets) == ["on", "on-off", "on-off-long", "hold"]
    sim.set(group_crit_required=False)
    assert [sim.trace(name).ticks for name in sim.sets] == [21, 21, 41, 41]


def test_one_press_of_train_solves_xor():
    for seed in range(1, 21):
        sim = simulator.load("xor", seed)
        assert (sim.train().stopped_by, sim.test().correct) == ("criterion", 4), seed
