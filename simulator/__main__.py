"""`python -m simulator` is `pdpsim`."""

from simulator.cli import main

if __name__ == "__main__":
    main()
