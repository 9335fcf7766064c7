"""Turns a trained network into the ONNX graph that a model file holds."""

import io
import warnings

import torch

Axes = dict[int, str]


def to_onnx(
    module: torch.nn.Module,
    example_inputs: dict[str, torch.Tensor],
    outputs: dict[str, Axes],
    input_axes: dict[str, Axes],
) -> bytes:
    """Inputs are in the order of `forward`. The named axes may have any size when it runs."""
    graph = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is many times quicker than its successor, and records no file paths.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module.eval(),
            tuple(example_inputs.values()),
            graph,  # type: ignore[arg-type]
            input_names=list(example_inputs),
            output_names=list(outputs),
            dynamic_axes={**input_axes, **outputs},
            opset_version=20,
            dynamo=False,
        )
    return graph.getvalue()
