import numpy as np
import pytest

from softmax_core.runs import snapshot_steps
from softmax_lab.scene.pacing import key_frames

LENGTHS = [1, 2, 19, 20, 21, 22, 30, 300, 1000, 100_000]


@pytest.mark.parametrize("steps", LENGTHS)
@pytest.mark.parametrize("calm", [True, False])
def test_playback_goes_from_the_first_step_to_the_last_within_15_seconds(steps, calm):
    stops = snapshot_steps(steps).astype(float)
    frames, seconds = key_frames(stops, calm)
    assert (frames[0], frames[-1]) == (0, steps)
    assert set(frames) <= set(stops)
    assert (np.diff(seconds) > 0).all() and seconds[-1] <= 15


@pytest.mark.parametrize("steps", LENGTHS)
def test_an_oscillating_run_shows_its_first_steps_one_by_one_and_never_flashes(steps):
    frames, seconds = key_frames(snapshot_steps(steps).astype(float), calm=False)
    assert frames[:21].tolist() == list(range(min(steps, 20) + 1))
    assert np.diff(seconds).min() > 0.333


def test_a_calm_run_takes_8_seconds_on_a_log_scale():
    _, seconds = key_frames(np.arange(1001.0), calm=True)
    assert seconds[[31, 1000]] == pytest.approx([4, 8], abs=0.05)
