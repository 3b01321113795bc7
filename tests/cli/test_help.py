import re
from pathlib import Path

import pytest

from grader import cli


def test_every_command_is_listed_with_its_whole_summary(grader):
    modules = Path(cli.__file__).parent.rglob("*_command.py")
    listed = dict(re.findall(r"(?m)^  (\w+) +(.+)$", grader("--help").output))
    for name in (path.stem.removesuffix("_command") for path in modules):
        assert re.search(r"\w\.$", listed[name])


@pytest.mark.parametrize("name", cli.FOLDERS)
def test_a_commands_help_is_short_and_in_words(grader, name):
    text = grader(name, "--help").output
    assert len(text.splitlines()) <= 24
    assert not re.search(r"x>=|<=x|INTEGER|TEXT|\w\.\.\.\n(?!\n)|(?m:^  --\S+ \w+ +\[)", text)
