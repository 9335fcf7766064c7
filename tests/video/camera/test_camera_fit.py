import numpy as np
import pytest
from seen_match import SIZE, STAND, picture_of, real_play

from playstate import Refusal
from playstate.core.game import Pitch
from playstate.video.camera import geometry
from playstate.video.camera.fit import PIXEL, fit_camera, line_misses, usual_camera
from playstate.video.camera.fixed import fixed_camera
from playstate.video.camera.locate import MOST_DOUBT_M, doubt_m
from playstate.video.camera.markings import MARKINGS, marking_points, off_marking
from playstate.video.camera.paint import fit_to_paint, whiteness

BLANK = np.full((720, 1280, 3), 90, np.uint8)


def aimed(target=(30, 0), focal=1.2, stand=STAND, barrel=0.0, pitch=None):
    camera = geometry.aimed_camera(
        np.array(stand, float), np.array(target, float), focal, pitch or Pitch()
    )
    camera[geometry.BARREL] = barrel
    return camera


def worst_error_m(found, true):
    points = geometry.picture_grid(SIZE, 40)
    ground = geometry.on_ground(true, points)
    apart = np.linalg.norm(geometry.on_ground(found, points) - ground, axis=1)
    return apart[geometry.beyond_lines(true, ground) < 0].max()


def lines_in_view(camera, names=None):
    ground, markings = marking_points(camera, 1.0)
    points = geometry.project(camera, ground)
    is_named = np.array([names is None or each.name in names for each in MARKINGS])[markings]
    shown = geometry.is_in_picture(points, SIZE) & is_named
    return points[shown], markings[shown]


def test_x_runs_to_the_right_and_y_up_the_picture():
    camera = aimed((0, 0), focal=1, stand=(0, -40, 30))  # 50 m from the centre spot
    points = geometry.project(camera, np.array([[0, 0], [5, 0], [0, 10.0]]))
    assert points == pytest.approx(np.array([[0, 0], [5 / 50, 0], [0, -6 / 58]]))


@pytest.mark.parametrize("barrel", [0, 0.1, -1.5])
def test_the_ground_is_found_again_through_any_lens(barrel):
    camera = aimed((10, -5), 0.5, (3, -42, 9), barrel)
    camera[[geometry.ROLL, geometry.CENTRE_Y, geometry.STRETCH]] = 0.05, 0.02, 0.1
    ground = np.array([[0, 0], [25, -10], [-10, 30.0]])
    assert geometry.on_ground(camera, geometry.project(camera, ground)) == pytest.approx(ground)


def test_nothing_is_seen_behind_the_camera_or_above_the_horizon():
    assert np.isnan(geometry.project(aimed(), np.array([[-30, -120.0]]))).all()
    assert np.isnan(geometry.on_ground(aimed(), np.array([[0, -0.5]]))).all()


def test_the_areas_keep_their_size_on_a_small_pitch():
    camera = aimed(pitch=Pitch(96, 60))
    ground, markings = marking_points(camera)
    front = markings == [each.name for each in MARKINGS].index("right penalty area, front")
    assert ground[front][[0, -1]] == pytest.approx(np.array([[31.5, -20.16], [31.5, 20.16]]))
    assert off_marking(camera, ground, markings) == pytest.approx(0, abs=1e-9)


def test_lines_give_the_camera_and_the_size_of_the_pitch_though_some_points_are_wrong():
    true = aimed((22, 0), 0.9, pitch=Pitch(99, 64))
    points, markings = lines_in_view(true)
    points[::7] += 0.04
    camera = aimed((21, 1), 0.93, STAND + [1, -3, 1])
    for slack in (20, 4, 1):
        camera = fit_camera(
            camera, usual_camera(), [line_misses(points, markings, slack * PIXEL)], 20
        ).camera
    assert camera[geometry.PITCH] == pytest.approx([99, 64], abs=0.3)
    assert worst_error_m(camera, true) < 0.3


def test_one_line_leaves_the_camera_in_doubt():
    true = aimed((15, 0), 1.0)

    def doubt(names):
        misses = line_misses(*lines_in_view(true, names), PIXEL)
        return doubt_m(fit_camera(true, usual_camera(Pitch()), [misses]), SIZE)

    assert doubt(None) < 0.3
    assert doubt(["halfway line"]) > 3 * MOST_DOUBT_M


def test_paint_puts_a_rough_camera_right():
    true = aimed()
    white = whiteness(picture_of(real_play(), 0, true, SIZE))
    rough = true.copy()
    rough[[geometry.PAN, geometry.TILT]] += 0.003
    belief, paint = fit_to_paint(
        white, rough, usual_camera(Pitch()), (9 * PIXEL, 5 * PIXEL, 3 * PIXEL)
    )
    assert worst_error_m(rough, true) > 1 > 0.3 > worst_error_m(belief.camera, true)
    assert paint.is_found.mean() > 0.85


def marks_of(camera, ground):
    ground = np.array(ground, float)
    return np.hstack([ground, geometry.to_pixels(geometry.project(camera, ground), SIZE).round()])


CORNERS = [(-52.5, 34), (52.5, 34), (36, -20.16), (-36, -20.16)]


@pytest.mark.parametrize(
    ("stand", "focal", "barrel"), [((0, -75, 25), 0.6, 0), ((2, -44, 10), 0.36, -2.2)]
)
def test_four_marks_and_the_paint_fit_a_fixed_camera_with_its_distortion(stand, focal, barrel):
    true = aimed((0, -12), focal, stand, barrel)
    picture = picture_of(real_play(), 0, true, SIZE)
    found = fixed_camera("points.csv", marks_of(true, CORNERS), picture, Pitch())
    assert found[geometry.BARREL] == pytest.approx(barrel, abs=0.1)
    points, _ = lines_in_view(true)
    misses = geometry.project(found, geometry.on_ground(true, points)) - points
    assert np.median(np.linalg.norm(misses, axis=1)) < 2 * PIXEL


def test_marks_fit_a_cropped_panorama_from_behind_a_goal_with_no_paint_to_see():
    true = aimed((-20, 0), 0.3, (-66, 4, 16), -1)
    true[[geometry.CENTRE_Y, geometry.VERTICAL_BARREL]] = -0.08, 0.8
    ground = [*CORNERS, (0, 34), (0, -34), (0, 0), (-36, 20.16), (-47, 9.16), (-47, -9.16)]
    assert (
        worst_error_m(fixed_camera("points.csv", marks_of(true, ground), BLANK, Pitch()), true)
        < 1.5
    )


@pytest.mark.parametrize("fault", ["mirrored", "one moved"])
def test_marks_that_no_camera_sees_are_refused(fault):
    marks = marks_of(
        aimed((0, -10), 0.6, (0, -75, 25)), [*CORNERS, (0, 0), (0, 34), (0, -34), (36, 20.16)]
    )
    if fault == "mirrored":
        marks[:, 1] *= -1
    else:
        marks[4, 2] += 150
    with pytest.raises(Refusal, match="no camera sees all the points"):
        fixed_camera("points.csv", marks, BLANK, Pitch())
