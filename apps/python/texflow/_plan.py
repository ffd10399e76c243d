"""What `Pipeline.explain` gives. Its texts are for people, and may change in any release."""

from typing import NamedTuple


class Kernel(NamedTuple):
    name: str
    """As a profiler shows it."""
    stages: tuple[str, ...]
    """Those fused into it."""
    variant: str
    reads: tuple[str, ...]
    """The storage of each image that it reads."""
    writes: tuple[str, ...]
    reason: str
    launches: int
    source: str

    def __repr__(self) -> str:
        times = f", {self.launches} times" * (self.launches > 1)
        return f"{' + '.join(self.stages)}: {self.variant}, {', '.join(self.reads)} -> {', '.join(self.writes)}{times}"


class Plan(NamedTuple):
    device: str
    kernels: list[Kernel]
    uploads: int
    downloads: int
    scratch_bytes: int

    def __repr__(self) -> str:
        head = f"{self.device}: uploads {self.uploads}, downloads {self.downloads}, scratch {self.scratch_bytes} bytes"
        return "\n  ".join([head, *map(repr, self.kernels)])
