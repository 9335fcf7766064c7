"""Every trainer takes a few steps on a pretend GPU, where a tensor left on the CPU is an error."""

import sys
from dataclasses import replace
from pathlib import Path

import cv2
import demo_minute
import filmed_game
import made_up_play
import numpy as np
import pytest
import torch
from painted_match import TILES, WHOLE, painted_match
from pretend_gpu import PretendGpu, is_on_gpu
from seen_match import real_play

import playstate
from playstate.cli import main
from playstate.models.file import load_model
from playstate.models.methods import methods_for
from playstate.published.ochin.taad.sizes import SIZES
from playstate.read.labels.pictures import LabelledPicture
from playstate.train.export import to_onnx
from playstate.train.loop import Run
from playstate.train.ochin import train_ochin
from playstate.train.taad import train_taad
from playstate.train.tracker.examples import picture_example
from playstate.train.tracker.training import trained_network


class Exported(Exception):
    """Ends a training whose next stage needs the graph."""


@pytest.fixture
def gpu(monkeypatch):
    def autocast(device_type, *args, **options):
        assert device_type == "cuda", "this leaves the GPU's precision as it was"
        return real_autocast("cpu", enabled=False)

    real_autocast = torch.autocast
    monkeypatch.setattr(torch, "autocast", autocast)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: (9, 0))
    monkeypatch.setattr("playstate.models.device._gpus", lambda: 1)
    monkeypatch.setattr("playstate.train.loop._MOST_PROCESSES", 0)
    return PretendGpu()


@pytest.fixture
def skip_export(monkeypatch):
    """An export takes longer than the training. It is enough that the network is back."""

    def skip(then_stop=False):
        def export(network, *_):
            assert not any(map(is_on_gpu, network.parameters()))
            if then_stop:
                raise Exported
            return b""

        for name, module in list(sys.modules.items()):
            if name.startswith("playstate.") and vars(module).get("to_onnx") is to_onnx:
                monkeypatch.setattr(module, "to_onnx", export)

    return skip


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("labelled") / "saturday"
    demo_minute.analysis(ball=True).write(path)
    return path


def test_the_pretend_gpu_refuses_what_a_real_one_does(gpu):
    with gpu:
        there = torch.ones(3).to("cuda")
        assert (there + torch.arange(3, device=there.device)).cpu().numpy().tolist() == [1, 2, 3]
        with pytest.raises(RuntimeError, match="mixes"):
            there.exp()[1:] + torch.arange(2)
        with pytest.raises(TypeError, match="NumPy"):
            there.numpy()


@pytest.mark.parametrize(
    ("task", "method", "steps"),
    [("status", "default", 2), ("actions", "default", 3), ("actions", "ochin-gnn", 12)],
)
def test_status_and_actions(task, method, steps, folder, gpu, skip_export, tmp_path):
    methods_for(task)[method].trainer()  # imports its export
    skip_export()
    words = ["train", task, folder, "--method", method, "--steps", 2, "--device", "cuda"]
    words += ["--simulated-share", 0] * (method == "default")
    with gpu, pytest.raises(SystemExit, match="0"):
        main([*map(str, words), "-o", str(tmp_path / "club.model")])
    assert gpu.backward_passes >= steps


def test_the_cpu_is_used_if_it_is_named(folder, gpu, skip_export, monkeypatch):
    monkeypatch.setattr(torch, "autocast", torch.amp.autocast)
    skip_export()
    with gpu:
        train_ochin([playstate.read_labelled(folder)], steps=1, device="cpu")
    assert gpu.backward_passes == 0


def test_the_refiner(gpu, skip_export, tmp_path):
    train, truth = playstate.train_refiner, made_up_play.true_half(1)
    halves = {"truth": truth, "found": made_up_play.detected(truth, 4)}
    files = [made_up_play.write_json(tmp_path / f"{k}.json", {"a_H1": halves[k]}) for k in halves]
    skip_export(then_stop=True)
    with gpu, pytest.raises(Exported):
        train(*files, steps=3)
    assert gpu.backward_passes == 3


@pytest.mark.parametrize(("name", "module"), [("detector", "detector"), ("pitch", "pitch_network")])
def test_the_tracker(name, module, gpu, tmp_path, monkeypatch):
    cv2.imwrite(str(tmp_path / "a.png"), np.full((360, 640, 3), (40, 120, 40), np.uint8))
    picture = LabelledPicture(tmp_path / "a.png", np.array([[50.0, 50, 65, 90]]), np.zeros(1, int))
    example = replace(picture_example(picture), camera=real_play().cameras()[0])
    monkeypatch.setattr(f"playstate.train.tracker.{module}.BATCH", 2)
    with gpu:
        trained_network(name, [example], None, 1, Run())
    assert gpu.backward_passes == 1


@pytest.mark.parametrize(("size", "tiny"), [("full", WHOLE), ("small", TILES)])
def test_taad_and_its_graph_network(size, tiny, gpu, tmp_path, monkeypatch):
    monkeypatch.setitem(SIZES, size, tiny)
    monkeypatch.setattr("playstate.published.ochin.taad.training._SETTLING_CLIPS", 1)
    labelled = painted_match(tmp_path, frames=200)
    with gpu:
        model = train_taad([labelled], size=size, epochs=0.1)
    assert gpu.backward_passes > 0
    assert "validation" in model.card.scores


def test_the_default_video_model(gpu, skip_export, monkeypatch, tmp_path):
    folder = filmed_game.write_folder(tmp_path / "game", filmed_game.game())
    filmed_game.shoot(folder / "video.mp4", rate=10)
    train, labelled = playstate.train_video, playstate.read_labelled(folder)
    skip_export()
    # In place of the trained crop network, which is not exported.
    stored = Path(__file__).parents[1] / "stored" / "models-1" / "video.model"
    crops = load_model(stored).parts["crops.onnx"]
    monkeypatch.setattr("playstate.train.video.training.export_crops", lambda _: crops)
    with gpu:
        train([labelled], steps=1, backbone="random", start="actions")
    assert gpu.backward_passes == 2  # of the crop network, and of the touch network
