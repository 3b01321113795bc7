"""Answer files for simulated students."""

from pathlib import Path
from tempfile import TemporaryDirectory


def write_right_answers(grader, folder, set_name="week1"):
    """What each student would hand in if they got everything right: the key, less its stamp."""
    with TemporaryDirectory() as keys:
        grader("key", set_name, "--out", keys)
        for key in Path(keys).glob("*/answers.txt"):
            path = Path(folder, key.relative_to(keys))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(key.read_bytes().partition(b"\n")[2])
