"""An open project: its simulation on a worker thread, its undo steps and its selection."""
