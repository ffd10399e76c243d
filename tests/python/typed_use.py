"""For mypy, which must take these calls, and must refuse each that is marked. It is never run."""

import numpy as np
from numpy.typing import NDArray

import texflow as tf
from texflow import cv

image: NDArray[np.uint8] = tf.decode(b"")
sigma = tf.Parameter("sigma", 1, max=4)
chain: tf.Filter = tf.Gaussian(sigma=sigma, border="wrap") | tf.Resize(fit=(800, 600)) | "flip"
data: bytes = tf.encode(tf.Pipeline(chain)(image, sigma=2), "webp", quality=80)
blurred: NDArray[np.uint8] = cv.GaussianBlur(image, (5, 5), 1.2, borderType=cv.BORDER_REFLECT)
level: float = cv.threshold(image, 0, 255, cv.THRESH_OTSU)[0]


@tf.Pipeline
def detail(frame: tf.Node) -> tuple[tf.Node, tf.Node]:
    return frame - (frame | tf.Median(size=5)), tf.Mean()(frame)


tf.Gaussian(sigm=2)  # type: ignore[call-arg]
tf.Gaussian(border="mirror")  # type: ignore[arg-type]
tf.Median(size=sigma)  # type: ignore[arg-type]
detail.stack([data], kind="jax")  # type: ignore[arg-type]
cv.blur(image, 3)  # type: ignore[arg-type]
text: str = cv.flip(image, 0)  # type: ignore[assignment]
