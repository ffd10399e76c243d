"""The command `texflow`, which is a program inside the package."""

import glob
import os
import signal
import sys

from ._devices import nvidia_wheels


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "bin", "texflow")
    for folder in nvidia_wheels():
        if glob.glob("*/lib/libnvrtc.so.*", root_dir=folder):
            os.environ.setdefault("CUDA_PATH", folder)
    # Python ignores these, and a program inherits that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(program, ["texflow", *sys.argv[1:]])


if __name__ == "__main__":
    main()
