import csv
import io

import numpy as np

import simulator
from simulator.formats.sheet_files import parse_sheet
from simulator.model.event_values import Units


def plant_rows(size=90):
    chance = np.random.default_rng(0)
    rows = [["id", "height", "mass", "soil", "species"]]
    for n in range(size):
        height, mass = chance.normal(5 + 2 * (n % 3), 0.3), chance.normal(1500, 200)
        soil = str(chance.choice(["clay", "sand", "tourbé"]))
        rows.append([n + 1, round(height, 2), round(mass, 1), soil, ["fern", "moss", "oak"][n % 3]])
    return rows


def as_text(rows, separator=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, lineterminator="\n").writerows(rows)
    return stream.getvalue()


def written(folder, rows, name="plants.csv"):
    (folder / name).write_text(as_text(rows), encoding="utf-8")
    return folder / name


def network(inputs, outputs):
    sim = simulator.Simulation()
    sim.add_group("input", inputs, "input")
    sim.add_group("output", outputs, "output")
    sim.connect("input", "output")
    return sim


def rows_of(network, examples, side="inputs"):
    units = Units.of(network, side)
    return [units.read(examples, event)[0].tolist() for event in range(len(examples.events))]


PLANTS = parse_sheet(as_text(plant_rows()), "plants.csv")
