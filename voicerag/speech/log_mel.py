"""The recognisers' input features."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from voicerag.audio import HEARING_RATE, Samples

Features = NDArray[np.float32]
FRAMES_PER_S = 100
_HOP = 160
_FFT = 400
_HANN = np.hanning(_FFT + 1)[:-1].astype(np.float32)
_FLOOR = 1e-10
_RANGE_DECADES = 8
_PRE_EMPHASIS = 0.97
# Slaney's mel scale is linear up to a knee at 1 kHz, and logarithmic above it.
_KNEE_HZ = 1000
_KNEE_MEL = 15
_LOG_HZ_PER_MEL = np.log(6.4) / 27


def mel_filters(bins: int, fft: int = _FFT) -> Features:
    """Triangles of equal area, evenly spaced in mels."""
    top_mel = _KNEE_MEL + np.log(HEARING_RATE / 2 / _KNEE_HZ) / _LOG_HZ_PER_MEL
    mels = np.linspace(0, top_mel, bins + 2)
    corners_hz = _KNEE_HZ * np.where(
        mels < _KNEE_MEL, mels / _KNEE_MEL, np.exp((mels - _KNEE_MEL) * _LOG_HZ_PER_MEL)
    )
    spectrum_hz = np.fft.rfftfreq(fft, 1 / HEARING_RATE)
    triangles = [
        np.interp(spectrum_hz, (low, peak, high), (0, 2 / (high - low), 0))
        for low, peak, high in sliding_window_view(corners_hz, 3)
    ]
    return np.array(triangles, np.float32)


def log_mel(samples: Samples, filters: Features, frames: int) -> Features:
    """Whisper's: one row a mel filter and `frames` columns, as if the audio went on in silence."""
    padded = np.pad(np.pad(samples, (0, _FFT)), (_FFT // 2, 0), mode="reflect")
    spectrum = np.fft.rfft(sliding_window_view(padded, _FFT)[::_HOP][:frames] * _HANN)
    power = spectrum.real**2 + spectrum.imag**2
    mel = np.zeros((len(filters), frames), np.float32)
    # einsum stays on this thread; `@` would wake BLAS threads that then spin against the model's.
    mel[:, : len(power)] = np.einsum("mf,tf->mt", filters, power)
    decades = np.log10(np.maximum(mel, _FLOOR))
    scaled: Features = (np.maximum(decades, decades.max() - _RANGE_DECADES) + 4) / 4
    return scaled


def standard_log_mel(samples: Samples, filters: Features) -> Features:
    """Parakeet's: a row each 10 ms, and each filter's column has mean 0 and variance 1."""
    emphasised = np.concatenate([samples[:1], samples[1:] - _PRE_EMPHASIS * samples[:-1]])
    windows = sliding_window_view(np.pad(emphasised, _FFT // 2), _FFT)[::_HOP]
    tapered = windows[: len(samples) // _HOP] * np.hanning(_FFT).astype(np.float32)
    spectrum = np.fft.rfft(tapered, 2 * (filters.shape[1] - 1))
    logs = np.log(np.einsum("mf,tf->tm", filters, spectrum.real**2 + spectrum.imag**2) + 2**-24)
    standard: Features = (logs - logs.mean(axis=0)) / (logs.std(axis=0, ddof=1) + 1e-5)
    return standard
