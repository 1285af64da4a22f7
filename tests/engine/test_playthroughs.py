"""Recorded games replay as they were written down. playthrough.py says how to renew them."""

import pytest

from tests.engine.playthrough import FOLDER, moves_in, path_of, tables, written


def test_every_preset_has_a_playthrough_and_no_other_file_is_left():
    assert set(FOLDER.iterdir()) == set(map(path_of, tables()))


@pytest.mark.parametrize("table", tables(), ids=lambda table: table.name)
def test_a_playthrough_replays_to_the_same_offers_events_and_outcome(table):
    recorded = path_of(table).read_text()
    assert written(table, moves_in(recorded)).splitlines() == recorded.splitlines()
    assert "Outcome" in recorded.splitlines()[-1]
