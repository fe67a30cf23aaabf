"""Lens's command language: real Tcl, and commands that are thin calls into `Simulation`."""
