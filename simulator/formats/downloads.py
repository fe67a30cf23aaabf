"""Fetching a file that the user has asked for."""

from http.client import HTTPException
from urllib.request import urlopen

from simulator.model.errors import SimulatorError

PATIENCE = 30  # seconds of silence
MOST_BYTES = 200_000_000


def fetch(url: str) -> bytes:
    if not url.startswith(("https://", "http://")):
        raise SimulatorError(f"'{url}' is not a web address.")
    try:
        with urlopen(url, timeout=PATIENCE) as response:
            data: bytes = response.read(MOST_BYTES + 1)
    except (OSError, HTTPException, ValueError) as problem:
        raise SimulatorError(
            f"Cannot download {url}: {getattr(problem, 'reason', problem)}. "
            "You can also fetch it with a browser, and import the file."
        ) from None
    if len(data) > MOST_BYTES:
        raise SimulatorError(f"{url} is larger than the limit of {MOST_BYTES / 1e6:g} MB.")
    return data
