"""Read-only functions of the host's, which the gate calls for facts that it lacks."""
