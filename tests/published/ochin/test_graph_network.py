import numpy as np
import pytest
import torch

from playstate.models.network import Network
from playstate.published.ochin.game_graph import NO_EDGE
from playstate.published.ochin.graph_network import ActionHead, EdgeConvolution, GraphNetwork
from playstate.published.ochin.training import export_graph_network


def random_neighbours(*shape, nodes):
    torch.manual_seed(0)
    neighbours = torch.rand(*shape, nodes).argsort()[..., :8]
    return neighbours.masked_fill(torch.rand(neighbours.shape) < 0.3, NO_EDGE)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_edge_convolution_and_its_gradients_equal_pytorch_geometrics():
    geometric = pytest.importorskip("torch_geometric.nn")
    neighbours = random_neighbours(40, nodes=40)
    neighbours[[0, 7]] = NO_EDGE
    target, slot = torch.nonzero(neighbours != NO_EDGE).T
    edges = torch.stack([neighbours[target, slot], target])
    ours = EdgeConvolution(6, 16)
    theirs = geometric.EdgeConv(ours.linear, aggr="max")
    nodes = torch.randn(40, 6, requires_grad=True)
    weights = torch.randn(40, 16)

    def with_gradients(output):
        return output, *torch.autograd.grad((output * weights).sum(), [nodes, *ours.parameters()])

    expected = with_gradients(theirs(nodes, edges))
    torch.testing.assert_close(with_gradients(ours(nodes, neighbours)), expected)
    with torch.no_grad():
        torch.testing.assert_close(ours(nodes, neighbours), expected[0])


def test_the_head_is_a_convolution_along_each_players_track():
    head = ActionHead(4)
    features = torch.randn(1, 9, 2, 4)
    kernel = head.temporal.weight.view(-1, 3, 4).transpose(1, 2)
    tracks = features[0].permute(1, 2, 0)
    convolved = torch.conv1d(tracks, kernel, head.temporal.bias, padding=1).permute(2, 0, 1)
    torch.testing.assert_close(head(features)[0], head.classify(convolved.relu()))


def test_clips_of_a_batch_do_not_mix_and_visual_features_are_trained():
    network = GraphNetwork(visual_features=192, layers=4)
    neighbours = random_neighbours(2, 5, 3, nodes=15)
    state, visual = torch.randn(2, 5, 3, 5), torch.randn(2, 5, 3, 192)
    logits = network(state, neighbours, visual)
    assert logits.shape == (2, 5, 3, 9)
    torch.testing.assert_close(logits[1:], network(state[1:], neighbours[1:], visual[1:]))
    logits.square().sum().backward()
    assert all(parameter.grad.any() for parameter in network.parameters())


@pytest.fixture(scope="module")
def networks():
    network = GraphNetwork()
    return network, Network(export_graph_network(network))


@pytest.mark.parametrize(("frames", "players"), [(1, 9), (12, 1), (7, 11)])
def test_the_exported_network_gives_the_same_logits_at_any_size(networks, frames, players):
    network, exported = networks
    neighbours = random_neighbours(1, frames, players, nodes=frames * players)
    state = torch.randn(1, frames, players, 5)
    logits = exported(state=state.numpy(), neighbours=neighbours.numpy())["logits"]
    np.testing.assert_allclose(logits, network(state, neighbours).detach(), atol=1e-5)
