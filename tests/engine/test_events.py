import pytest

from game.engine.events import PUBLIC, REFEREE, Event, Viewer
from game.engine.ruleset import MatchStatus


@pytest.mark.parametrize(
    ("viewer", "expected"),
    [
        (Viewer((0,)), True),
        (Viewer((0, 1)), True),
        (REFEREE, True),
        (Viewer((2,)), False),
        (Viewer((0, 2)), False),
        (PUBLIC, False),
    ],
)
def test_a_viewer_is_in_an_audience_only_if_all_its_seats_are(viewer, expected):
    assert viewer.is_in_audience((0, 1)) == expected


def test_only_a_single_seat_viewer_has_a_seat():
    viewers = Viewer((0,)), Viewer((0, 1)), PUBLIC, REFEREE
    assert [viewer.seat for viewer in viewers] == [0, None, None, None]


def test_an_event_cannot_be_made_without_an_audience():
    with pytest.raises(TypeError, match="audience"):
        Event(turn=1, text="Secret")


def test_a_match_pending_on_the_public_viewer_is_not_over():
    assert not MatchStatus(1, "resolution", 2, ((),)).is_over
    assert MatchStatus(1, "over", 2, ()).is_over
