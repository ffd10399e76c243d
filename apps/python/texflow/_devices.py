"""The devices, and what has been asked of them."""

import importlib.util
from typing import Literal, NamedTuple

from . import _native


class Device(NamedTuple):
    id: str
    """`cuda:0`, `opencl:1`: what `device=` takes."""
    name: str
    driver: str
    kind: Literal["discrete_gpu", "integrated_gpu", "cpu"]
    memory_bytes: int
    problem: str
    """Why it cannot be used, and the remedy. Empty if it can."""


class Counters(NamedTuple):
    launches: int
    uploads: int
    downloads: int
    copies: int
    allocations: int
    bytes_held: int
    compilations: int
    waits: int


def nvidia_wheels() -> list[str]:
    """The folders that NVIDIA's wheels are installed in."""
    spec = importlib.util.find_spec("nvidia")
    return list(spec.submodule_search_locations or ()) if spec else []


for _folder in nvidia_wheels():
    _native.add_cuda_folder(_folder)


def name_of(device: object) -> str:
    """Empty for the best device. A `torch.device` prints as texflow's name for it."""
    return "" if device is None else device.id if isinstance(device, Device) else str(device)


def devices() -> list[Device]:
    """Every device, best first, including those that cannot be used. It starts the drivers."""
    return [Device(*fields) for fields in _native.devices()]


def counters(device: object = None) -> Counters:
    """What texflow has asked of a device so far, from all threads. Default: the best one."""
    return Counters(*_native.counters(name_of(device)))
