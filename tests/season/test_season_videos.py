import pytest

from playstate.season.inputs import find_matches


def matches_among(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("period,time,team,player,x,y\n")
    found, _ = find_matches(folder, folder / "out", {})
    return {name: [file.name for file in match.files] for name, match in found.items()}


@pytest.mark.parametrize(
    "halves",
    [
        ("v City 1st half", "v City 2nd half"),
        ("v City_H1", "v City_H2"),
        ("v City - first half", "v City - Second Half"),
    ],
)
def test_two_halves_are_one_match(tmp_path, halves):
    files = [f"{half}.MP4" for half in halves]
    assert matches_among(tmp_path, *files) == {"v City": files}


def test_numbered_videos_are_separate_matches_and_a_folder_names_its_own(tmp_path):
    found = matches_among(
        tmp_path,
        "match1.mp4",
        "match2.mov",
        "match2-overlay.mp4",
        "cup/half 1.mkv",
        "cup/half 2.mkv",
        "crest.png",
    )
    assert found == {
        "cup": ["half 1.mkv", "half 2.mkv"],
        "match1": ["match1.mp4"],
        "match2": ["match2.mov"],
    }


def test_bare_numbers_are_halves_only_in_a_folder_of_their_own(tmp_path):
    found = matches_among(tmp_path, "1.mp4", "2.mp4", "cup/1st.mp4", "cup/2nd.mp4")
    assert found == {"1": ["1.mp4"], "2": ["2.mp4"], "cup": ["1st.mp4", "2nd.mp4"]}


def test_the_video_of_a_tracked_match_is_no_further_match(tmp_path):
    names = [
        "a.csv",
        "a.mp4",
        "videos/a 1st half.mp4",
        "b/positions.csv",
        "b/film/camera.mp4",
        "c.mp4",
    ]
    assert matches_among(tmp_path, *names) == {
        "a": ["a.csv"],
        "b": ["positions.csv"],
        "c": ["c.mp4"],
    }
