import re

import pytest

from askgate.languages import pattern


def test_a_pattern_matches_in_every_language_that_has_it():
    street = pattern("language", "street_address")
    assert street.search("at 12 high street") and street.search("中山路12号")
    assert street is pattern("language", "street_address")


def test_a_template_holds_for_every_alternative():
    opener = pattern("history", "summary_openers", within="%s$", flags=re.IGNORECASE)
    assert opener.search("Conversation summary")
    assert not opener.search("Conversation summary, please")


def test_a_name_that_no_language_has_is_an_error():
    with pytest.raises(LookupError, match=r"patterns\.nonesuch in its facts\.toml"):
        pattern("facts", "patterns", "nonesuch")
