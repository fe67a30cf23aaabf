import numpy as np
import pytest
from scipy import linalg
from scipy.cluster import hierarchy

import simulator
from simulator import SimulatorError, studies

PATTERNS = np.random.default_rng(0).normal(size=(12, 4)).astype(np.float32) * [3, 2, 1, 0.5]


def test_patterns_are_those_of_the_traces(on):
    for tick in 3, None:
        expected = [trace.output["hidden"][tick or -1] for trace in on.traces()]
        found = studies.representations(on, "hidden", tick=tick)
        np.testing.assert_allclose(found.patterns, expected, atol=1e-6)
    assert found.labels == tuple("ABCDEF")


def test_pca_finds_the_eigenvectors_of_the_covariance(echo):
    found = studies.representations(echo(PATTERNS), "output").pca(3)
    variances, vectors = linalg.eigh(np.cov(PATTERNS.T))
    np.testing.assert_allclose(found.explained, variances[:0:-1] / variances.sum())
    np.testing.assert_allclose(abs(found.axes @ vectors[:, :0:-1]), np.eye(3), atol=1e-6)
    np.testing.assert_allclose(np.cov(found.points.T), np.diag(variances[:0:-1]), atol=1e-6)


def test_pca_of_too_little_is_zero(echo):
    found = studies.representations(echo([[1], [1]]), "output").pca()
    assert (found.points.tolist(), found.explained.tolist()) == ([[0, 0], [0, 0]], [0, 0])


def test_similarity(echo):
    found = studies.representations(echo(PATTERNS), "output")
    directions = PATTERNS / np.linalg.norm(PATTERNS, axis=1, keepdims=True)
    np.testing.assert_allclose(found.similarity(), np.corrcoef(PATTERNS), atol=1e-6)
    np.testing.assert_allclose(found.similarity("cosine"), directions @ directions.T, atol=1e-6)


def test_clusters_merge_at_their_mean_distance(echo):
    found = studies.representations(echo([[0], [10], [1], [14]]), "output")
    assert found.dendrogram().merges[:, 2].tolist() == [1, 4, 11.5]
    with pytest.raises(SimulatorError, match="flat pattern"):
        found.dendrogram(measure="correlation")


def test_brackets_are_where_scipy_draws_them(echo):
    found = studies.representations(echo(PATTERNS), "output").dendrogram("ward")
    drawn = hierarchy.dendrogram(hierarchy.linkage(PATTERNS, "ward"), no_plot=True)
    expected = np.stack([(np.array(drawn["icoord"]) - 5) / 10, drawn["dcoord"]], axis=-1)
    assert found.order.tolist() == drawn["leaves"]
    np.testing.assert_allclose(found.brackets, expected[expected[:, 1, 1].argsort()], atol=1e-5)


def test_trajectories_have_a_point_for_each_tick(on):
    found, trace = studies.trajectories(on, "hidden"), on.trace(example=4)
    np.testing.assert_allclose(found.path(4), found.components.project(trace.output["hidden"]))
    assert (found.events[found.starts[4] : found.starts[5]] == trace.event).all()


@pytest.mark.parametrize("example", ["boltzmann", "elman", "maxnet"])
def test_trajectories_agree_with_the_traces_of_each_kind_of_network(example):
    sim = simulator.load(example)
    group, traces = sim.network.groups[-1].name, list(sim.traces())
    found = studies.trajectories(sim, group)
    outputs = np.concatenate([trace.output[group] for trace in traces])
    np.testing.assert_allclose(found.components.points, found.components.project(outputs), 0, 1e-5)
    assert found.events.tolist() == [event for trace in traces for event in trace.event]
