"""The description of a simulation: groups, projections, parameters and example sets."""
