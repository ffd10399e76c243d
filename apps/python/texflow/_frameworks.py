"""What differs among NumPy, PyTorch and CuPy. None is imported before the caller has used or named it."""

import sys
from typing import Any

from . import _native
from ._errors import ArgumentError, UnsupportedError


class NumPy:
    exchange_api: object = None
    """DLPack's table of C functions, which then stands in for `export` and `stream`."""
    empty_like: object = None
    """A faster way than `empty` to an array with the shape and the dtype of a contiguous one."""

    def __init__(self, module: Any) -> None:
        self.module = module

    def export(self, array: Any, written: bool) -> object:
        """What DLPack can describe, with no wait and no change of stream."""
        flags = array.flags
        if written and not flags.writeable:
            raise ArgumentError("out is read-only")
        if flags.aligned and array.dtype.isnative:
            return array
        if written:
            raise ArgumentError("out must be aligned, and in this machine's byte order")
        return array.astype(array.dtype.newbyteorder("="))

    def stream(self, gpu: int) -> int:
        return 0

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        if dtype == "bfloat16":
            raise UnsupportedError(f"{self.module.__name__} has no bfloat16; use f16, or a torch tensor")
        return self.module.empty(shape, dtype)

    def packed(self, array: Any) -> Any:
        return array.copy(order="C")

    def assign(self, out: Any, array: Any) -> None:
        out[...] = array

    def converted(self, array: Any, dtype: str) -> Any:
        """Contiguous, and with no copy if it is so already."""
        return array.astype(dtype, order="C", copy=False)

    def on_gpu(self, array: Any) -> bool:
        return False

    def to_numpy(self, array: Any) -> Any:
        return array

    def from_numpy(self, array: Any, like: Any) -> Any:
        return array


class CuPy(NumPy):
    def export(self, array: Any, written: bool) -> object:
        return array.__dlpack__(stream=-1)

    def stream(self, gpu: int) -> int:
        return int(self.module.cuda.get_current_stream(gpu).ptr)

    def free_cached_memory(self, gpu: int) -> None:
        with self.module.cuda.Device(gpu):
            self.module.get_default_memory_pool().free_all_blocks()

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        with like.device:
            return super().empty(like, shape, dtype)

    def packed(self, array: Any) -> Any:
        with array.device:
            return super().packed(array)

    def assign(self, out: Any, array: Any) -> None:
        with out.device:
            out[...] = array

    def converted(self, array: Any, dtype: str) -> Any:
        with array.device:
            return super().converted(array, dtype)

    def on_gpu(self, array: Any) -> bool:
        return True

    def to_numpy(self, array: Any) -> Any:
        return array.get()

    def from_numpy(self, array: Any, like: Any) -> Any:
        with like.device:
            return self.module.asarray(array)


class Torch(NumPy):
    def __init__(self, module: Any) -> None:
        super().__init__(module)
        self.exchange_api = getattr(module.Tensor, "__dlpack_c_exchange_api__", None)
        self.empty_like = module.empty_like

    def export(self, array: Any, written: bool) -> object:
        if array.requires_grad:
            raise ArgumentError("texflow computes no gradients, but the tensor requires one; give tensor.detach()")
        return self.module.utils.dlpack.to_dlpack(array)

    def stream(self, gpu: int) -> int:
        return int(self.module.cuda.current_stream(gpu).cuda_stream)

    def free_cached_memory(self, gpu: int) -> None:
        self.module.cuda.empty_cache()

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        return like.new_empty(shape, dtype=getattr(self.module, dtype))

    def packed(self, array: Any) -> Any:
        return array.clone(memory_format=self.module.contiguous_format)

    def converted(self, array: Any, dtype: str) -> Any:
        return array.to(getattr(self.module, dtype)).contiguous()

    def on_gpu(self, array: Any) -> bool:
        return bool(array.is_cuda)

    def to_numpy(self, array: Any) -> Any:
        array = array.detach().cpu()
        return (array.float() if array.dtype == self.module.bfloat16 else array).numpy()

    def from_numpy(self, array: Any, like: Any) -> Any:
        return self.module.from_numpy(array).to(like.device)


_FRAMEWORKS = (("numpy", "ndarray", NumPy), ("torch", "Tensor", Torch), ("cupy", "ndarray", CuPy))
_known: dict[type, NumPy | None] = {}


def find_framework(kind: type) -> NumPy | None:
    if kind not in _known:
        found = (
            adapter(sys.modules[name])
            for name, array_type, adapter in _FRAMEWORKS
            if issubclass(kind, getattr(sys.modules.get(name), array_type, ()))
        )
        _known[kind] = next(found, None)
    return _known[kind]


def framework_of(kind: type) -> NumPy:
    if framework := find_framework(kind):
        return framework
    remedy = "; torch.from_dlpack and cupy.from_dlpack take it with no copy" if hasattr(kind, "__dlpack__") else ""
    if hasattr(kind, "__array_interface__"):
        remedy = "; numpy.asarray takes it"
    elif issubclass(kind, (bytes, bytearray, memoryview, str)):
        remedy = "; texflow.decode, texflow.load and Pipeline.stack take files"
    raise TypeError(f"an image is an array of NumPy, PyTorch or CuPy, not {kind.__name__}{remedy}")


def as_numpy(values: Any) -> Any:
    """Takes any framework's array, and nested sequences."""
    import numpy

    framework = find_framework(type(values))
    return numpy.asarray(framework.to_numpy(values) if framework else values)


def model_array(kind: str, device: str) -> Any:
    """A small array of this framework, on the pipeline's GPU if it can be, that results are allocated like."""
    if kind not in ("numpy", "torch", "cupy"):
        raise ArgumentError(f'kind is "numpy", "torch" or "cupy", not {kind!r}')
    module = __import__(kind)
    if kind == "numpy":
        return module.empty(1, "uint8")
    opened = _native.device_id(device)
    is_named = ":" in device
    if kind == "cupy":
        with module.cuda.Device(int(opened.partition(":")[2]) if is_named else None):
            return module.empty(1, "uint8")
    on_gpu = opened.startswith("cuda") and module.cuda.is_available()
    return module.empty(1, dtype=module.uint8, device=(opened if is_named else "cuda") if on_gpu else "cpu")
