"""One exception for each kind of texflow's errors."""

import os
import sys
import warnings


class Error(Exception):
    """What texflow raises. The message names the stage, the argument and the limit."""

    __module__ = "texflow"


class ArgumentError(Error, ValueError):
    """A wrong option, array or piece of text."""

    __module__ = "texflow"


class UnsupportedError(Error):
    """Valid, but not on this device or in this build."""

    __module__ = "texflow"


class LimitError(Error):
    """Beyond a stated limit."""

    __module__ = "texflow"


class OutOfMemoryError(Error, MemoryError):
    """An image does not fit, on the host or on the device."""

    __module__ = "texflow"


class CompilationError(Error):
    """A kernel did not build. The message holds the compiler's log."""

    __module__ = "texflow"


class DeviceError(Error, RuntimeError):
    """There is no usable device, or a driver call failed."""

    __module__ = "texflow"


class FileError(Error, OSError):
    """A file cannot be read or written, or is damaged."""

    __module__ = "texflow"


class TexflowWarning(UserWarning):
    """The work goes on, but something is lost, or a device was passed over."""

    __module__ = "texflow"


# In the order of texflow::ErrorKind.
BY_KIND = (ArgumentError, UnsupportedError, LimitError, OutOfMemoryError, CompilationError, DeviceError, FileError)


def warn(message: str) -> None:
    """Blames the nearest line outside the package."""
    package = os.path.dirname(__file__) + os.sep
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, TexflowWarning, stacklevel=level)
