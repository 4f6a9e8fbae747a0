"""Labelling recorded calls on a local page: which calls, in what order, the label file, and the server."""
