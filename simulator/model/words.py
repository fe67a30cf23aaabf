"""Small helpers for the names that users type and the sentences that they read."""


def plain(name: str) -> str:
    """The form in which `learning_rate`, `learningRate` and `Learning rate` are the same."""
    return "".join(letter for letter in name.casefold() if letter.isalnum())


def count(number: int, noun: str, plural: str | None = None) -> str:
    """`1 update`, `1,500 updates`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
