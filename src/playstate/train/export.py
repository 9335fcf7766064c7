"""Turns a trained network into the ONNX graph that a model file holds."""

from collections.abc import Iterable, Mapping

import torch
from onnxscript.ir.passes.common import ClearMetadataAndDocStringPass
from torch.export import Dim, ShapesCollection


def to_onnx(
    module: torch.nn.Module,
    example_inputs: dict[str, torch.Tensor],
    outputs: Iterable[str],
    input_axes: Mapping[str, Iterable[int]],
) -> bytes:
    """Inputs are in the order of `forward`.

    Their `input_axes` may have any size when the graph runs, and need 2 or more in the example.
    """
    inputs = tuple(each.detach().clone() for each in example_inputs.values())
    shapes = ShapesCollection()
    for name, example in zip(example_inputs, inputs, strict=True):
        shapes[example] = dict.fromkeys(input_axes.get(name, ()), Dim.DYNAMIC)
    with torch.no_grad():
        program = torch.onnx.export(
            module.eval(),
            inputs,
            input_names=list(example_inputs),
            output_names=list(outputs),
            dynamic_shapes=shapes.dynamic_shapes(module, inputs),
            opset_version=20,
            verbose=False,
        )
    assert program is not None
    # Each node's stack trace would name this machine's files.
    ClearMetadataAndDocStringPass()(program.model)
    return program.model_proto.SerializeToString()
