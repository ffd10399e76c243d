"""OpenCV's functions with cv2's names, arguments and constants, on arrays of NumPy, PyTorch or CuPy.

It neither needs nor imports cv2. What is not supported raises `error`; nothing falls back to the CPU.
"""

from .._errors import Error
from ._call import clear_cache as clear_cache, follow as follow
from ._constants import *  # noqa: F403
from ._core import *  # noqa: F403
from ._geometry import *  # noqa: F403
from ._imgproc import *  # noqa: F403
from ._statistics import *  # noqa: F403
from ._stencils import *  # noqa: F403

error = Error
