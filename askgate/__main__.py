"""`python -m askgate`."""

from askgate.cli import app

if __name__ == "__main__":
    app(prog_name="askgate")
