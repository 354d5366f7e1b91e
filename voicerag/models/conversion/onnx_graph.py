"""Writing an ONNX graph a node at a time, with quantised weights."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from voicerag.models.conversion.checkpoint import Weights

Operand = str | NDArray[Any] | list[int] | int
"""A node's name, or a constant."""

_RUNTIME_DOMAIN = "com.microsoft"
# Without VNNI, a product of full bytes overflows.
_LARGEST_WEIGHT = 63


class Graph:
    """Weights go to a file beside the graph as they come, so that memory never holds them all."""

    def __init__(self, path: Path) -> None:
        self._path, self._weights = path, path.with_suffix(".weights")
        self._inputs: list[onnx.ValueInfoProto] = []
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def input(self, name: str, dtype: type[np.generic], shape: Sequence[int | None]) -> str:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, element, shape))
        return name

    def node(self, kind: str, *operands: Operand, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in operands]
        name = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [name], **attributes))
        return name

    def columns(self, rows: str, width: int, count: int) -> list[str]:
        """`count` equal slices of each row."""
        starts = range(0, width * count, width)
        return [self.node("Slice", rows, [start], [start + width], [1]) for start in starts]

    def linear(self, rows: str, weights: Weights) -> str:
        """In int8. `weights` has a row an output."""
        weights = weights.reshape(weights.shape[:2])
        scales = np.maximum(np.abs(weights).max(axis=1) / _LARGEST_WEIGHT, 1e-12)
        levels = np.rint(weights.T / scales).astype(np.int8)
        return self.node("DynamicQuantizeMatMul", rows, levels, scales, domain=_RUNTIME_DOMAIN)

    def save(self, outputs: Mapping[str, str]) -> None:
        for name, node in outputs.items():
            self._nodes.append(helper.make_node("Identity", [node], [name]))
        floats = [
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs
        ]
        graph = helper.make_graph(
            self._nodes, self._path.stem, self._inputs, floats, self._constants
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME_DOMAIN, 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), self._path)

    def _constant(self, value: NDArray[Any] | list[int] | int) -> str:
        array = value if isinstance(value, np.ndarray) else np.array(value, np.int64)
        tensor = numpy_helper.from_array(array, f"constant{len(self._constants)}")
        # Shapes must stay in the graph, where the runtime looks for them.
        if array.dtype != np.int64:
            with self._weights.open("ab") as file:
                file.write(bytes(-file.tell() % 64))
                offset, length = file.tell(), file.write(tensor.raw_data)
            tensor = onnx.TensorProto(
                name=tensor.name, dims=tensor.dims, data_type=tensor.data_type
            )
            tensor.data_location = onnx.TensorProto.EXTERNAL
            place = {"location": self._weights.name, "offset": offset, "length": length}
            for key, entry in place.items():
                tensor.external_data.add(key=key, value=str(entry))
        self._constants.append(tensor)
        return str(tensor.name)
