"""An optional argument that the user stated must be in the call."""

import pytest
from evidence_stories import PURGE, TABLE, assert_clears, assert_held, check, field, tool

CLEAN = tool(
    "delete_logs",
    "Delete a service's logs",
    {"service": field("string", "Service name")},
    {
        "older_than_days": field("integer", "Only logs older than this many days"),
        "level": field("string", "Only logs of this level", enum=["debug", "info", "error"]),
    },
)


@pytest.mark.parametrize(
    ("words", "called", "given", "option"),
    [
        ("Book a table at Blue Fig for 6 people.", TABLE, {"restaurant": "Blue Fig"}, {"party_size": 6}),
        ("Delete the billing logs older than 30 days.", CLEAN, {"service": "billing"}, {"older_than_days": 30}),
        ("Delete only the debug logs of billing.", CLEAN, {"service": "billing"}, {"level": "debug"}),
        ("Delete /srv/cache, as a dry run.", PURGE, {"path": "/srv/cache"}, {"dry_run": True}),
    ],
)
def test_a_stated_option_may_not_be_left_out(words, called, given, option):
    assert_held(check(words, called, **given), *option)
    assert_clears(check(words, called, **given, **option))


@pytest.mark.parametrize(
    ("words", "called", "given"),
    [
        ("Book a table at Blue Fig.", TABLE, {"restaurant": "Blue Fig"}),
        ("Book a table at Blue Fig for 2 people.", TABLE, {"restaurant": "Blue Fig"}),
        ("Delete the billing logs. They take up 30 GB.", CLEAN, {"service": "billing"}),
        ("Delete /srv/cache, no dry run.", PURGE, {"path": "/srv/cache"}),
    ],
)
def test_an_option_that_is_unstated_or_the_default_may_be_left_out(words, called, given):
    assert_clears(check(words, called, **given))
