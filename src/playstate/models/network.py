"""Runs an ONNX graph, so that analysing a match needs no PyTorch."""

from functools import lru_cache

import onnxruntime

from playstate.core.arrays import Floats


@lru_cache(maxsize=8)
def _session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Callers run pieces of a match side by side, which beats threads inside small operations.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


class Network:
    def __init__(self, graph: bytes) -> None:
        self._session = _session(graph)

    def __call__(self, **inputs: Floats) -> dict[str, Floats]:
        """The named outputs. Inputs that the graph does not use are left out."""
        used = {entry.name: inputs[entry.name] for entry in self._session.get_inputs()}
        names = [entry.name for entry in self._session.get_outputs()]
        return dict(zip(names, self._session.run(names, used), strict=True))

    def output_layout(self) -> dict[str, tuple[bool, int]]:
        """For each output of (batch, frames, [players,] channels): by player? and the channels."""
        outputs = self._session.get_outputs()
        return {entry.name: (len(entry.shape) == 4, entry.shape[-1]) for entry in outputs}
