"""One frozen file per format. None imports askgate, whose tables move on."""
