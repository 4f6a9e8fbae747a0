"""From recorded conversations to a gate that is switched on: reading logs, replaying them and labelling calls."""
