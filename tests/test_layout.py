"""The rules that keep the source easy to find one's way in. import-linter checks the layers."""

import ast
import re
from collections import Counter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "grader"
SOURCES = {path: path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py")}
TREES = {path: ast.parse(source) for path, source in SOURCES.items()}
MODULE_CACHE = re.compile(r"^@(?:lru_)?cache\b|^\w+ = (?:lru_)?cache\(", re.MULTILINE)


def test_no_class_name_stands_twice():
    nodes = (node for tree in TREES.values() for node in ast.walk(tree))
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_folder_has_over_15_modules():
    folders = Counter(path.parent for path in SOURCES if path.stem != "__init__")
    assert [folder for folder, count in folders.items() if count > 15] == []


def test_each_module_says_what_it_holds():
    silent = [path for path, tree in TREES.items() if not ast.get_docstring(tree)]
    # A command's own docstring is its help.
    assert [path for path in silent if not path.stem.endswith(("__main__", "_command"))] == []


def test_few_caches_are_on_modules():
    assert sum(len(MODULE_CACHE.findall(source)) for source in SOURCES.values()) <= 35


def test_the_architecture_names_only_files_that_exist():
    page = (PACKAGE.parent / "docs" / "architecture.md").read_text(encoding="utf-8")
    paths = [path.as_posix() for path in (*SOURCES, *Path(__file__).parent.rglob("*.py"))]
    named = re.findall(r"`([a-z_/]+\.py)`", page)
    assert [name for name in named if not any(path.endswith(f"/{name}") for path in paths)] == []
