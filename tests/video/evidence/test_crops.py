from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from filmed_game import Camera, game, shoot

from playstate.actions.evidence import CHANNELS, LAST, NEXT
from playstate.core.arrays import length
from playstate.core.parallel import in_step
from playstate.core.recording import Recording
from playstate.motion import find_motion
from playstate.motion.ball import resample_ball
from playstate.train.video.light import relit
from playstate.video.evidence.candidates import choose_candidates
from playstate.video.evidence.crops import cut_sequences, evenly_lit, on_screen
from playstate.video.evidence.footage import Footage
from playstate.video.evidence.framing import CROP_SIZE, frame_players, place_in_crop


@pytest.mark.parametrize(
    ("camera", "rate"), [(Camera(), 25), (Camera((1120, 630)), Fraction(30000, 1001))]
)
def test_the_ball_is_in_the_crop_where_geometry_says(tmp_path, camera, rate):
    (period,), (motion,) = game(camera).match.periods, find_motion(game(camera).match)
    footage = Footage([Recording(shoot(tmp_path / "a.mp4", 6, 13, camera, rate), 1, -6)])
    ball = resample_ball(period.time, period.ball, motion.time)
    offsets = ball[:, None] - np.pad(motion.position, [(0, 0), (0, 0), (0, 1)])
    wanted = on_screen(period, motion, footage) & (length(offsets) < 3)
    assert not wanted[motion.time < 6].any()

    misses = []
    for sequences in cut_sequences(period, motion, footage, wanted):
        places = place_in_crop(
            offsets[sequences.frame, sequences.column, None], sequences.to_ground
        )[:, 0]
        for crop, place in zip(sequences.pixels[:, 2], places, strict=True):
            if ((place > 3) & (place < np.subtract(CROP_SIZE, 3))).all():
                white = np.argwhere(crop.min(axis=-1) > 150)[:, ::-1] + 0.5
                misses.append(length(white.mean(axis=0) - place))
    assert len(misses) > 8
    assert np.median(misses) < 1.5


def test_crops_hold_still_while_boxes_jump_and_one_is_wrong():
    camera = Camera((720, 400), zoom=1.1)
    (period,), (motion,) = game(camera).match.periods, find_motion(game(camera).match)
    frames, size = np.arange(30, 60), camera.size
    shaky = period.boxes + np.random.default_rng(0).normal(0, [1.5, 1.5, 0, 0], period.boxes.shape)
    wrong = np.isfinite(period.boxes[..., 0]).sum(axis=0).argmax()
    shaky[:, wrong, 0] += 25
    clean, found = (
        frame_players(replace(period, boxes=boxes), motion, frames, size).feet
        for boxes in (period.boxes, shaky)
    )
    misses = length(found - clean)
    assert np.nanmedian(np.delete(misses, wrong, axis=1)) < 1.2  # the boxes' own is 1.8
    assert np.nanmedian(misses[:, wrong]) > 20  # a box is believed where the camera disagrees


def test_a_look_in_shade_is_like_one_in_sun_and_a_black_one_stays_black():
    sun = np.random.default_rng(0).integers(60, 250, (5, 48, 64, 3), np.uint8)
    lit = evenly_lit(np.stack([sun, sun // 3, 0 * sun])).astype(int)
    assert abs(lit[0] - lit[1]).max() <= 3
    assert not lit[2].any()


def test_relit_crops_differ_but_are_levelled_and_keep_the_ball_in_its_place():
    sequences = np.tile(np.array([92, 111, 65], np.uint8), (60, 5, 48, 64, 1))
    sequences[:, :, 20:23, 40:43] = 230
    lit = relit(sequences, 1, np.random.default_rng(0))
    assert len({sequence.tobytes() for sequence in lit}) == 60
    assert np.quantile(abs(lit.mean(axis=(1, 2, 3)) - sequences.mean(axis=(1, 2, 3))), 0.95) < 3
    brightness = lit.mean(axis=(1, 4))
    assert (brightness[:, 21, 41] > brightness[:, 21, 38]).all()
    assert (relit(sequences, 0, np.random.default_rng(0)) == sequences).all()


def test_a_player_alone_is_framed_by_the_box():
    (period,), (motion,) = game().match.periods, find_motion(game().match)
    boxes = np.full_like(period.boxes, np.nan)
    boxes[:, 4] = (100, 50, 20, 44)
    framing = frame_players(replace(period, boxes=boxes), motion, np.array([9]), (480, 272))
    assert framing.zoom[0, 4] == 2
    assert (framing.feet[0, 4] == (110, 94)).all()


def test_the_likeliest_players_in_view_are_looked_at_with_their_markers():
    (motion,) = find_motion(game().match)
    position = np.tile(np.arange(22.0)[:, None] * [4, 0], (len(motion.time), 1, 1))
    position[:, 20] = position[:, 3] + [0.5, 0]
    evidence = np.zeros((len(motion.time), 23, CHANNELS), np.float32)
    evidence[:, 3, LAST] = evidence[:10, 7, NEXT] = evidence[10:, 12, NEXT] = 9
    available = np.ones(motion.seen.shape, bool)
    available[:5, 3] = available[50:] = False
    chosen = choose_candidates(evidence, replace(motion, position=position), available)
    assert chosen.sum(axis=1).tolist() == [5] * 50 + [0] * 50
    assert chosen[[0, 9, 20]][:, [3, 7, 12, 20]].astype(int).tolist() == [
        [0, 1, 0, 1],
        [1, 1, 1, 1],
        [1, 0, 1, 1],
    ]


def test_work_in_step_keeps_order_and_reads_only_a_little_ahead():
    items = iter(range(1000))
    results = in_step(lambda item: -item, items)
    assert [next(results) for _ in range(3)] == [0, -1, -2]
    assert next(items) < 15
