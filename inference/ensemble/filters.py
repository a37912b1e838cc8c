"""The three feature transforms (section 2.6). Each clips its result to bytes, as saving it as an image would."""

from collections.abc import Callable

import numpy as np
from scipy import fft

from inference.arrays import Bytes

RADIUS = 2
DROPPED = 0.5
SQUARE = 10


def without_slow_waves(image: Bytes, rng: np.random.Generator) -> Bytes:
    """Zero the Fourier coefficients within `RADIUS` of the zero frequency."""
    rows, columns = (fft.fftfreq(length, 1 / length).round() for length in image.shape)
    return _inverse(fft.fft2(image.astype(np.float32)) * (np.hypot(rows[:, None], columns) > RADIUS))


def without_random_waves(image: Bytes, rng: np.random.Generator) -> Bytes:
    """Zero the share `DROPPED` of the Fourier coefficients."""
    spectrum = fft.fft2(image.astype(np.float32))
    spectrum.flat[rng.permutation(image.size)[: round(DROPPED * image.size)]] = 0
    return _inverse(spectrum)


def without_slow_cosines(image: Bytes, rng: np.random.Generator) -> Bytes:
    """Zero the lowest `SQUARE` by `SQUARE` coefficients of the cosine transform."""
    spectrum = fft.dctn(image.astype(np.float32))
    spectrum[:SQUARE, :SQUARE] = 0
    return _bytes(fft.idctn(spectrum))


def _inverse(spectrum: np.ndarray) -> Bytes:
    return _bytes(fft.ifft2(spectrum).real)


def _bytes(image: np.ndarray) -> Bytes:
    return np.asarray(image.round().clip(0, 255), np.uint8)


FILTERS: dict[str, Callable[[Bytes, np.random.Generator], Bytes]] = {
    "FFT, lowest frequencies removed": without_slow_waves,
    "FFT, half the frequencies removed": without_random_waves,
    "DCT, lowest frequencies removed": without_slow_cosines,
}
