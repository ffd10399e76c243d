"""Image filters on CUDA and OpenCL, for NumPy, PyTorch and CuPy. `texflow.cv` has OpenCV's functions."""

from . import _native
from ._devices import Counters as Counters, Device as Device, counters as counters, devices as devices
from ._errors import (
    ArgumentError as ArgumentError,
    CompilationError as CompilationError,
    DeviceError as DeviceError,
    Error as Error,
    FileError as FileError,
    LimitError as LimitError,
    OutOfMemoryError as OutOfMemoryError,
    TexflowWarning as TexflowWarning,
    UnsupportedError as UnsupportedError,
)
from ._files import FileInfo as FileInfo, decode as decode, encode as encode, load as load, probe as probe, save as save
from ._filter import Filter as Filter, Script as Script
from ._parameter import Parameter as Parameter
from ._pipeline import Pipeline as Pipeline
from ._plan import Kernel as Kernel, Plan as Plan
from ._strips import StripPlan as StripPlan
from ._tape import Node as Node, repeat as repeat
from .filters import *  # noqa: F403

__version__: str = _native.version()
