"""An independent account of what a network computes: float64, one example at a time, forward only.

Gradients come from it by finite differences, with every event held at the length that it had.
"""

import math
from dataclasses import dataclass

import numpy as np


@dataclass
class Event:
    external: dict
    target: dict
    max_time: float = 1
    min_time: float | None = None
    grace_time: float = 0


@dataclass
class Tick:
    event: Event
    scored: bool
    before: dict  # the state in which it began
    after: dict


def sigmoid(x):
    return 1 / (1 + np.exp(-np.clip(x, -16, 16)))


def x_log(x, y):
    return x * np.log(np.where(x == 0, 1, x / y))


class Reference:
    def __init__(self, sim, criterion="train_group_crit"):
        self.network, self.criterion = sim.network, criterion
        self.weights = {
            p.key: sim.weights(str(p.key)).astype(float) for p in sim.network.projections
        }
        self.per_interval = sim.get("ticks_per_interval")
        self.continuous = sim.network.kind == "continuous"

    def run(self, events):
        """The ticks of one example, and whether it was correct."""
        state, ticks, correct = self.start(events[0]), [], True
        for event in events:
            shortest = event.max_time if event.min_time is None else event.min_time
            for n in range(1, 10_000):
                scored = not (event.grace_time > 0 and self.time(n - 1) < event.grace_time)
                ticks.append(Tick(event, scored, state, self.tick(state, event)))
                state = ticks[-1].after
                met = self.meets_criterion(state, event)
                if self.time(n) >= event.max_time or (self.time(n) >= shortest and met):
                    break
            correct &= met
            if not met and self.network.setting("group_crit_required"):
                break
        return ticks, correct

    def time(self, ticks):
        return ticks / self.per_interval + 1e-5

    def objective(self, ticks):
        """The error of recorded ticks under the present weights."""
        total, state = 0, ticks[0].before
        for tick in ticks:
            state = self.tick(state if self.continuous else tick.before, tick.event)
            total += self.error(state, tick.event) * tick.scored
        return total

    def slope(self, runs, key, direction, step=1e-6):
        """The derivative of the error as one projection's weights move in a direction."""
        base, values = self.weights[key], []
        for sign in (1, -1):
            self.weights[key] = base + sign * step * direction
            values.append(sum(map(self.objective, runs)))
        self.weights[key] = base
        return (values[0] - values[1]) / (2 * step)

    def start(self, event):
        state = {}
        for group in self.network.groups:
            rest = np.full(group.size, float(self.network.setting("init_output", group)))
            state[group.name, "integrate_output"] = y = rest
            state[group.name, "integrate_input"] = self.network.setting("init_input", group)
            if self.continuous and ("hard_clamp" in group.stages or not group.input_stages):
                y = np.where(np.isnan(e := self.given(event.external, group)), y, e)
            state[group.name] = y * group.healthy
        return state

    def tick(self, before, event):
        state = dict(before)
        for group in self.network.groups:
            e = self.given(event.external, group)
            x = self.net_input(group, before if self.continuous else state, state, e)
            state[group.name] = self.output(group, state, x, e) * group.healthy
        return state

    def net_input(self, group, senders, state, e):
        x = np.zeros(group.size)
        if "hard_clamp" in group.stages and not np.isnan(e[group.healthy]).any():
            return x
        for stage in group.input_stages:
            if stage == "dot_product":
                incoming = self.network.incoming(group)
                x = sum((senders[p.sender] @ self.weights[p.key] for p in incoming), 0 * x)
            elif stage == "soft_clamp":
                rest, strength, gain = self.settings(group, "init_output clamp_strength gain")
                v = rest + strength * (e - rest)
                x = x + np.nan_to_num(np.log(v / (1 - v)) / gain)
            else:
                x = self.integrate(group, stage, state, x)
        return x

    def output(self, group, state, x, e):
        y = np.zeros(group.size)
        for stage in group.output_stages:
            if stage == "linear":
                y = x
            elif stage == "logistic":
                y = sigmoid(self.network.setting("gain", group) * x)
            elif stage == "hard_clamp":
                y = np.where(np.isnan(e), y, e)
            elif stage == "bias_clamp":
                y = np.ones(group.size)
            else:
                y = self.integrate(group, stage, state, y)
        return y

    def integrate(self, group, stage, state, value):
        dt, scale = self.settings(group, "dt dt_scale")
        old = state[group.name, stage]
        state[group.name, stage] = old + (dt or 1 / self.per_interval) * scale * (value - old)
        return state[group.name, stage]

    def error(self, state, event):
        total = 0
        for group in self.network.groups:
            y, t = self.scored_units(group, state, event)
            for stage in group.cost_stages:
                terms = (
                    (y - t) ** 2 if stage == "squared_error" else x_log(t, y) + x_log(1 - t, 1 - y)
                )
                total += math.fsum(terms) * self.network.setting("error_scale", group)
        return total / self.per_interval

    def meets_criterion(self, state, event):
        judged = [group for group in self.network.groups if group.criterion]
        return bool(judged) and all(
            (
                abs(np.subtract(*self.scored_units(g, state, event)))
                < self.network.setting(self.criterion, g)
            ).all()
            for g in judged
        )

    def scored_units(self, group, state, event):
        t = self.given(event.target, group)
        kept = ~np.isnan(t) & group.healthy
        return state[group.name][kept], t[kept]

    def given(self, values, group):
        return values.get(group.name, np.full(group.size, np.nan))

    def settings(self, group, names):
        return [self.network.setting(name, group) for name in names.split()]
