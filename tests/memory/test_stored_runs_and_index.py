import json
import shutil
import sqlite3
from contextlib import closing
from itertools import product

import pytest
from payments import PAY, user_says
from sqlalchemy import create_engine, func, select, text
from stored_runs import CALLS, REQUEST, STORE, fingerprints, transfer

from askgate import Gate, NotCleared
from askgate.memory.store.database import Database
from askgate.memory.store.tables import metadata, terms

GOLDEN = json.loads(STORE.with_suffix(".json").read_text())
READINGS = [{"note": note, "reference": reference} for note, reference in product((True, False), repeat=2)]


@pytest.fixture
def released_file(tmp_path):
    return shutil.copy(STORE, tmp_path / "released.db")


@pytest.fixture
def released(released_file):
    with closing(Gate(store=released_file)) as gate:
        yield gate


def is_repeat(gate, thread, arguments, **composed):
    verdict = gate.check(user_says(REQUEST), transfer(**composed), arguments, thread=thread)
    return "$action" in verdict.unresolved


def test_the_recipe_still_gives_the_released_fingerprints(tmp_path):
    tool = transfer(note=True, reference=False)
    with closing(Gate(store=tmp_path / "new.db")) as gate:
        for thread, arguments in CALLS.items():
            asked = gate.check(user_says(REQUEST), tool, arguments, thread=thread)
            cleared = asked if asked.cleared else gate.answer(asked.id, {"reference": "march rent"})
            gate.run(cleared.id, dict)
    assert fingerprints(tmp_path / "new.db") == GOLDEN["fingerprints"]


@pytest.mark.parametrize("composed", READINGS, ids=str)
def test_a_released_run_is_a_repeat_whatever_counts_as_composed_now(released, composed):
    assert [
        thread for thread, arguments in CALLS.items() if not is_repeat(released, thread, arguments, **composed)
    ] == []


@pytest.mark.parametrize("composed", READINGS, ids=str)
@pytest.mark.parametrize("thread", ["both", "erased"])
def test_so_is_every_variant_that_the_release_took_for_it(released, thread, composed):
    variant = CALLS[thread] | {"to": "MIA", "amount": "60.5", "speed": "standard", "note": "Thank you kindly"}
    assert is_repeat(released, thread, variant, **composed)


@pytest.mark.parametrize("change", [{"to": "Omar"}, {"amount": "61"}, {"reference": "april rent"}, {"speed": "fast"}])
def test_another_call_is_no_repeat_of_a_released_run(released, change):
    assert not is_repeat(released, "both", CALLS["both"] | change, note=True, reference=False)


def test_a_released_verdict_does_not_run_after_its_call_ran_under_another_reading(released):
    tool = transfer(note=True, reference=True)
    again = released.check(user_says(REQUEST), tool, CALLS["both"], thread="waiting", call_id="c2")
    released.run(again.id, dict)
    with pytest.raises(NotCleared):
        released.run(GOLDEN["waiting"], dict)


@pytest.mark.parametrize(("then", "now"), [(True, False), (False, True)])
def test_a_change_of_reading_between_two_openings_does_not_pay_twice(shared_store, then, now):
    with closing(Gate(store=shared_store)) as gate:
        gate.run(gate.check(user_says(REQUEST), transfer(reference=then), CALLS["reference"], thread="t").id, dict)
    with closing(Gate(store=shared_store)) as gate:
        assert is_repeat(gate, "t", CALLS["reference"], reference=now)


def copy_rows(path, url):
    """Into a store of any kind. Formats 1 and 2 have the same tables."""
    source, target = create_engine(f"sqlite:///{path}"), Database(url)
    with source.connect() as old, target.transaction() as new:
        for table in metadata.sorted_tables:
            if rows := [dict(row) for row in old.execute(select(table)).mappings()]:
                new.execute(table.insert(), rows)
        if new.dialect.name == "postgresql":
            new.execute(text("SELECT setval(pg_get_serial_sequence('askgate_verdicts', 'key'), 1000)"))
        new.execute(text("UPDATE askgate_version SET version_num = '0001'"))
    source.dispose()
    target.close()


def test_the_migration_empties_the_index(released_file):
    with closing(sqlite3.connect(released_file)) as store:
        assert store.execute("SELECT count(*) FROM askgate_terms").fetchone()[0] > 1_000
    with closing(Database(released_file)) as database, database.transaction() as connection:
        assert connection.scalar(select(func.count()).select_from(terms)) == 0


def test_a_corrected_amount_in_a_migrated_thread_is_held_though_the_terms_have_changed(released_file, shared_store):
    with closing(sqlite3.connect(released_file)) as store, store:
        store.execute("UPDATE askgate_terms SET term = 'old ' || seq || term WHERE seq > 1 AND length(term) > 1")
    copy_rows(released_file, shared_store)
    with closing(Gate(store=shared_store)) as gate:
        said = [{"role": "user", "content": "Go on with that payment.", "id": "last"}]
        assert gate.check(said, PAY, {"to": "Mia", "amount": 60}, thread="long").unresolved == ["amount"]
        assert gate.check(said, PAY, {"to": "Mia", "amount": 45}, thread="long").cleared
