"""The textbook formulas of the stages that keep no state, in float64, over healthy units only."""

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-np.clip(x, -16, 16)))


def x_log(x, y):
    return x * np.log(np.where(x == 0, 1, x / y))


def shares(x):
    return x / x.sum() if x.sum() else x


def winner(y, p):
    low, first = p("min_output"), np.arange(len(y)) == y.argmax()
    return np.where(first, y, 0) if low is None else np.where(first & (y > low), y, low)


def soft_clamp(x, e, p):
    v = p("init_output") + p("clamp_strength") * (e - p("init_output"))
    return x + np.nan_to_num(np.log(v / (1 - v)) / p("gain"))


ACTIVATIONS = {
    "linear": lambda x, g, p: x,
    "logistic": lambda x, g, p: sigmoid(g * x),
    "tanh": lambda x, g, p: np.tanh(g * x),
    "ternary": lambda x, g, p: (
        sigmoid(g * (x - p("ternary_shift"))) - sigmoid(-g * (x + p("ternary_shift")))
    ),
    "gaussian": lambda x, g, p: np.exp(-((g * x) ** 2)),
    "exponential": lambda x, g, p: np.exp(x),
    "softmax": lambda x, g, p: shares(np.exp(x)),
    "relu": lambda x, g, p: np.maximum(x, 0),
    "threshold": lambda x, g, p: 1.0 * (x > 0),
    "bias_clamp": lambda x, g, p: np.ones(len(x)),
}

MODIFIERS = {
    "soft_clamp": soft_clamp,
    "incr_clamp": lambda x, e, p: x + p("clamp_strength") * np.nan_to_num(e),
    "hard_clamp": lambda y, e, p: np.where(np.isnan(e), y, e),
    "weak_clamp": lambda y, e, p: y + p("clamp_strength") * np.nan_to_num(e - y),
    "normalise_input": lambda x, e, p: shares(x),
    "normalise_output": lambda y, e, p: shares(y),
}

STRAIGHT_THROUGH = {
    "cropped": lambda y, p: np.clip(y, p("min_output"), p("max_output")),
    "winner": winner,
}


def cosine(y, t):
    norms = np.linalg.norm(y) * np.linalg.norm(t)
    return np.array([1 - (y @ t / norms if norms else 0)] if len(t) else [])


ERRORS = {
    "squared_error": lambda y, t: (y - t) ** 2,
    "cross_entropy": lambda y, t: x_log(t, y) + x_log(1 - t, 1 - y),
    "divergence": lambda y, t: x_log(t, y),
    "cosine": cosine,
}


def error(stage, y, t, p):
    binary = stage in ("squared_error", "cross_entropy")
    radius = np.where(
        binary & (t == 1) & (p("target_one_radius") > 0), p("target_one_radius"), p("target_radius")
    )
    satisfied = (abs(y - t) < p("zero_error_radius")) | ((abs(y - t) <= radius) & (radius > 0))
    terms = ERRORS[stage](y, np.where(satisfied, y, t + radius * np.sign(y - t)))
    return (terms * np.where(t == 0, p("target_zero_scaling"), 1) if binary else terms).sum()


def tent(y, low, peak, high):
    return np.where(y <= peak, (y - low) / (peak - low), (high - y) / (high - peak))


def linear_cost(y, peak, low, high):
    return abs(y) if None in (low, high) else tent(y, low, peak, high)


UNIT_COSTS = {
    "linear_cost": linear_cost,
    "quadratic_cost": lambda *arguments: linear_cost(*arguments) ** 2,
    "parabolic_cost": lambda y, p, *_: 1 - ((y - p) / max(p, 1 - p)) ** 2,
    "logistic_cost": lambda y, p, *_: (
        1 + (x_log(y, p) + x_log(1 - y, 1 - p)) / np.log(min(p, 1 - p))
    ),
    "cosine_cost": lambda y, p, *_: (1 - np.cos(np.pi * tent(y, 0, p, 1))) / 2,
}
