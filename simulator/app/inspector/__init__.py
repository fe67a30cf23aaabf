"""The facts about what is selected, and what can be done to it."""
