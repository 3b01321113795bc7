"""Independent random streams, each named by a few words such as seed, set, student and field."""

from __future__ import annotations

import hashlib
import json
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numpy.random import Generator


def generator(stream: tuple[str, ...]) -> Generator:
    import numpy as np

    # JSON keeps ("ab", "c") apart from ("a", "bc"), and the hash hides the course's seed.
    digest = hashlib.sha256(json.dumps(stream).encode()).digest()
    return np.random.Generator(np.random.PCG64(np.frombuffer(digest[::-1], "<u4")))
