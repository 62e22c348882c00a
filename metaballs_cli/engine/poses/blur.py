"""Gaussian blurs of any width, at the same cost."""

import numpy as np

from metaballs_cli.arrays import Floats

BLUR_REACH = 4  # spreads, beyond which a blur is nothing
FAST_LENGTH = 16  # the transform is quick for multiples of this


def blurred(values: Floats, spread: float) -> Floats:
    """The last two axes are blurred. They wrap around, so `values` needs an empty margin."""
    rows, columns = values.shape[-2:]
    padded = (rows + -rows % FAST_LENGTH, columns + -columns % FAST_LENGTH)
    down = np.exp(-2 * np.square(np.pi * spread * np.fft.fftfreq(padded[0]))).astype(np.float32)
    across = np.exp(-2 * np.square(np.pi * spread * np.fft.rfftfreq(padded[1]))).astype(np.float32)
    spectrum = np.fft.rfft2(values.astype(np.float32, copy=False), padded)
    spectrum *= down[:, None] * across
    smooth: Floats = np.fft.irfft2(spectrum, padded)[..., :rows, :columns]
    return smooth
