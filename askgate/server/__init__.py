"""The gate over HTTP. It needs the `serve` extra."""
