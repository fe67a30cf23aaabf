"""Comparing snapshots, and carrying a student's answers from one to another."""

from dataclasses import replace

import numpy as np

from simulator.model.snapshot import KeptLesson, Snapshot

# Those that hold arrays compare by identity, which is enough as they never change.
COMPARED = (
    *("network", "progress", "sets", "training_set", "validation_set", "testing_set"),
    *("title", "kept_weights", "studies", "unit_layout"),
)


def differ(one: Snapshot, other: Snapshot) -> bool:
    """Whether anything has been done between them, apart from writing in the lesson."""
    return any(getattr(one, name) != getattr(other, name) for name in COMPARED) or not all(
        mine.weight is its.weight or np.array_equal(mine.weight, its.weight, equal_nan=True)
        for mine, its in zip(one.links, other.links, strict=True)
    )


def with_answers_of(lesson: KeptLesson | None, snapshot: Snapshot) -> Snapshot:
    if lesson is None or snapshot.lesson is None or lesson.answers == snapshot.lesson.answers:
        return snapshot
    return replace(snapshot, lesson=replace(snapshot.lesson, answers=lesson.answers))
