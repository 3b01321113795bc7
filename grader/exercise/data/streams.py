"""Independent random streams, each named by a few words such as seed, set, student and field."""

import hashlib
from typing import Any

import numpy as np
from numpy.random import PCG64, Generator
from numpy.random.bit_generator import ISeedSequence
from numpy.typing import DTypeLike, NDArray


class _Digest(ISeedSequence):
    """A seed that is well mixed already. NumPy's own mixing would cost more than most draws."""

    def __init__(self, digest: bytes) -> None:
        self.digest = digest

    def generate_state(self, n_words: int, dtype: DTypeLike = np.uint64) -> NDArray[Any]:
        return np.frombuffer(self.digest, "<u8", n_words).astype(dtype, copy=False)


def generator(stream: tuple[str, ...]) -> Generator:
    # Quoting keeps ("ab", "c") apart from ("a", "bc"), and the hash hides the course's seed.
    seed: Any = _Digest(hashlib.sha256(ascii(stream).encode()).digest())
    return Generator(PCG64(seed))
