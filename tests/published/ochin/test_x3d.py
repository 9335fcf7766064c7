import pytest
import torch
from pytorchvideo.models.hub import x3d_s

from playstate.core.errors import Refusal
from playstate.published.ochin.taad.sizes import SIZES
from playstate.published.ochin.taad.x3d import X3D, load_kinetics


@pytest.fixture(scope="module")
def theirs():
    """With random weights everywhere: as built, each block's last norm would silence it."""
    torch.manual_seed(0)
    network = x3d_s()
    for module in network.modules():
        if isinstance(module, torch.nn.BatchNorm3d):
            for values in (module.weight, module.running_var):
                torch.nn.init.uniform_(values, 0.5, 1)
            for values in (module.bias, module.running_mean):
                torch.nn.init.normal_(values, std=0.1)
    return network


def loaded(saved, path):
    torch.save(saved, path)
    load_kinetics(ours := X3D(SIZES["full"]), path)
    return ours


def test_features_and_gradients_equal_pytorchvideos(theirs, tmp_path):
    checkpoint = {"epoch": 300, "cfg": "MODEL: x3d", "model_state": theirs.state_dict()}
    ours = loaded(checkpoint, tmp_path / "X3D_S.pyth").eval()
    clips = torch.randn(1, 3, 5, 40, 64)
    expected = [theirs.eval().blocks[0](clips)]
    for block in theirs.blocks[1:5]:
        expected.append(block(expected[-1]))
    with torch.no_grad():
        inferred = ours(clips)
    trained = ours(clips)  # with gradients, the channel-wise convolutions take another way

    assert [stage.shape[1:3] for stage in inferred] == [(24, 5), (48, 5), (96, 5), (192, 5)]
    for stages in (inferred, trained):
        for found, wanted in zip(stages, expected[1:], strict=True):
            assert wanted.std() > 0.01
            assert (found - wanted).abs().max() < 1e-4 * wanted.abs().max()
    for last in (trained[-1], expected[-1]):
        last.square().mean().backward()
    for found, wanted in (
        (ours.stem.spatial, theirs.blocks[0].conv.conv_t),
        (ours.stages[1][2].mix[0], theirs.blocks[2].res_blocks[2].branch2.conv_b),
    ):
        difference = found.weight.grad - wanted.weight.grad
        assert difference.abs().max() < 1e-3 * wanted.weight.grad.abs().max()


@pytest.mark.parametrize("block", [0, 1])  # the first halves the picture
def test_the_gpus_way_of_mixing_equals_a_3d_convolution(block):
    convolution = X3D(SIZES["full"]).stages[0][block].mix[0].double()
    features = torch.randn(2, 54, 4, 9, 12, dtype=torch.double, requires_grad=True)
    ways = convolution.frame_by_frame(features), torch.nn.Conv3d.forward(convolution, features)
    found, wanted = (
        (mixed, *torch.autograd.grad(mixed.square().sum(), (features, convolution.weight)))
        for mixed in ways
    )
    torch.testing.assert_close(found, wanted)


def test_weights_of_another_network_are_refused(theirs, tmp_path):
    weights = theirs.state_dict()
    deeper = weights | {"blocks.1.res_blocks.3.branch2.conv_a.weight": torch.zeros(1)}
    narrower = weights | {"blocks.0.norm.weight": torch.zeros(12)}
    for wrong in (deeper, narrower, {"fc.weight": torch.zeros(1)}, [1, 2]):
        with pytest.raises(Refusal, match="not those of X3D-S"):
            loaded(wrong, tmp_path / "other.pyth")


def test_a_checkpoint_must_be_whole_and_hold_only_plain_values(tmp_path):
    path, network = tmp_path / "X3D_S.pyth", X3D(SIZES["small"])
    with pytest.raises(Refusal, match="no such file"):
        load_kinetics(network, path)
    torch.save({"model_state": tmp_path}, path)  # unpickling this would call its class
    for content in (path.read_bytes(), path.read_bytes()[:200], b"", b"<html>Not found</html>"):
        path.write_bytes(content)
        with pytest.raises(Refusal, match="not a whole PyTorch checkpoint"):
            load_kinetics(network, path)
