"""A model.toml or a project's description with one value changed still runs, or gets a message."""

import json
import random
import re
import warnings
import zipfile
from contextlib import suppress
from copy import deepcopy

import numpy as np
import pytest

import simulator
from tests.engine.random_networks import add_random_examples, random_network

MODEL = """
title = "XOR"
kind = "standard"
seed = 2
connections = ["a, c -> b -> d", { link = "a -> d", pattern = "fan", strength = 0.5, type = "t" }]
train_on = "xor"
[parameters]
backprop_ticks = 2
[groups]
a = { size = 2, types = ["input"], units = ["A", "B"], place = [0.5, 0.5] }
c = { size = 2, types = ["elman"], source = "b" }
b = { size = 2, gain = 2 }
d = { size = 1, types = ["output"] }
[sets]
xor = { file = "xor.ex", order = "permuted", max_time = 2 }
"""
TOML_VALUE = re.compile(r'"[^"\n]*"|\b\d[\d.]*|(?<== )\[[^]{]*\]')
ODD_TOML = ["0", "-1", "1e30", "nan", "true", '""', '"\\u0000"', "[]", "[[1]]", "{}", "1979-05-27"]
ODD_JSON = [0, -1, 3, 2**31, 2**63 - 1, 1e30, None, [], ""]


def use(path):
    with suppress(simulator.SimulatorError), warnings.catch_warnings():
        warnings.simplefilter("ignore", simulator.SimulatorWarning)
        sim = simulator.load(path)
        sim.train(1), sim.test(), sim.trace(), sim.weight_list()


def test_each_value_of_a_model_may_be_anything(tmp_path):
    (tmp_path / "xor.ex").write_text("I: 0 1 T: 1; I: 1 1 T: 0;")
    (tmp_path / "model.toml").write_text(MODEL)
    assert simulator.load(tmp_path).train(1).updates == 1
    chance, others = random.Random(0), TOML_VALUE.findall(MODEL)
    for found in TOML_VALUE.finditer(MODEL):
        for value in ODD_TOML + chance.sample(others, 4):
            text = MODEL[: found.start()] + value + MODEL[found.end() :]
            (tmp_path / "model.toml").write_text(text)
            use(tmp_path)


def places(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from places(value)


@pytest.mark.parametrize("seed", range(4))
def test_a_value_of_a_project_may_be_anything(tmp_path, seed):
    chance, rng, path = random.Random(seed), np.random.default_rng(seed), tmp_path / "a.pdp"
    sim = random_network(rng)
    add_random_examples(sim, rng, count=3, length=2)
    sim.save(path)
    with zipfile.ZipFile(path) as project:
        members = {name: project.read(name) for name in project.namelist()}
    for _ in range(50):
        description = json.loads(members["project.json"])
        node, key = chance.choice(everywhere := list(places(description)))
        alike = [n[k] for n, k in everywhere if type(n[k]) is type(node[key])]
        node[key] = deepcopy(chance.choice(chance.choice([alike, ODD_JSON])))
        with zipfile.ZipFile(path, "w") as project:
            for name, data in (members | {"project.json": json.dumps(description)}).items():
                project.writestr(name, data)
        use(path)
