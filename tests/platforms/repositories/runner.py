"""Runs a workflow's own `run` steps as GitHub's runner would, and plays the actions they use."""

import json
import os
import re
import shutil
import site
import subprocess
import sysconfig
import venv
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from tests.platforms.repositories.repositories import git


def evaluate(text, context):
    """An expression without brackets, other than those of `cancelled()` and `always()`."""
    text = text.strip()
    for operator, stops_at in (("||", True), ("&&", False)):
        if operator in text:
            values = [evaluate(part, context) for part in text.split(operator)]
            return next((value for value in values if bool(value) is stops_at), values[-1])
    if comparison := re.fullmatch(r"(.*)([=!]=)(.*)", text):
        same = evaluate(comparison[1], context) == evaluate(comparison[3], context)
        return same is (comparison[2] == "==")
    if text.startswith("!"):
        return not evaluate(text[1:], context)
    return text.strip("'") if text.startswith("'") else context.get(text, "")


def expand(value, context):
    def shown(match):
        result = evaluate(match[1], context)
        return json.dumps(result) if isinstance(result, bool) else str(result)

    return re.sub(r"\$\{\{(.*?)\}\}", shown, str(value))


def runs(item, context, healthy):
    condition = re.sub(r"\$\{\{|\}\}", "", item.get("if", "'always'"))
    regardless = "cancelled()" in condition or "always()" in condition
    return (healthy or regardless) and bool(evaluate(condition, context | {"always()": True}))


def empty_python(folder):
    """A Python that has grader's dependencies, and so needs no index, but not grader."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    return {
        "PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": "",
        **{f"PIP_{name}": "1" for name in ("NO_INDEX", "NO_DEPS", "IGNORE_INSTALLED")},
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "PIP_COMPILE": "0",
    }


@dataclass
class Run:
    folder: Path
    repository: Path
    event: str
    context: dict = field(default_factory=dict)
    private: bool = True
    log: str = ""
    summary: str = ""
    results: dict = field(default_factory=dict)

    def __post_init__(self):
        self.folder.mkdir()
        self.artifacts = self.folder / "artifacts"
        (self.folder / "event").write_text(json.dumps({"repository": {"private": self.private}}))
        reference = git(self.repository, "symbolic-ref", "HEAD")
        self.context |= {
            "github.event_name": self.event,
            "github.ref": reference,
            "github.event.repository.private": self.private,
        }
        self.variables = empty_python(self.folder / "python") | {
            "GITHUB_ACTIONS": "true",
            "GITHUB_REF": reference,
            "GITHUB_EVENT_PATH": str(self.folder / "event"),
            "GITHUB_OUTPUT": str(self.folder / "output"),
            "GITHUB_STEP_SUMMARY": str(self.folder / "summary"),
        }

    def workflow(self, path):
        workflow = yaml.safe_load(git(self.repository, "show", f"HEAD:{path}"))
        self.variables |= {k: expand(v, self.context) for k, v in workflow.get("env", {}).items()}
        for name, job in workflow["jobs"].items():
            needs = [job["needs"]] if isinstance(job.get("needs"), str) else job.get("needs", [])
            healthy = all(self.results[other] == "success" for other in needs)
            result = self.job(name, job) if runs(job, self.context, healthy) else "skipped"
            self.results[name] = self.context[f"needs.{name}.result"] = result
        return self

    def job(self, name, job):
        shards = job.get("strategy", {}).get("matrix", {}).get("shard", [0])
        passed = []
        for shard in shards:
            context = self.context | {"matrix.shard": shard, "strategy.job-total": len(shards)}
            workspace = self.folder / f"{name}-{shard}"
            workspace.mkdir()
            passed.append(self.steps(job["steps"], context, workspace))
            for output, value in job.get("outputs", {}).items():
                self.context[f"needs.{name}.outputs.{output}"] = expand(value, context)
        return "success" if all(passed) else "failure"

    def steps(self, steps, context, workspace):
        healthy = True
        for step in steps:
            if not runs(step, context, healthy):
                continue
            if "run" in step:
                healthy &= self.shell(step, context, workspace)
            else:
                given = {key: expand(value, context) for key, value in step["with"].items()}
                self.action(step["uses"].partition("@")[0], given, workspace)
        return healthy

    def shell(self, step, context, workspace):
        output, summary = self.folder / "output", self.folder / "summary"
        output.write_text("")
        summary.write_text("")
        own = {name: expand(value, context) for name, value in step.get("env", {}).items()}
        done = subprocess.run(
            ["bash", "-e", "-c", expand(step["run"], context)],
            cwd=workspace / expand(step.get("working-directory", "."), context),
            env=os.environ | self.variables | own | {"GITHUB_WORKSPACE": str(workspace)},
            capture_output=True,
            encoding="utf-8",
        )
        self.log += done.stdout + done.stderr
        self.summary += summary.read_text(encoding="utf-8")
        for name, value in re.findall("(.*)=(.*)", output.read_text()):
            context[f"steps.{step['id']}.outputs.{name}"] = value
        return done.returncode == 0

    def action(self, name, given, workspace):
        if name == "actions/checkout":
            git(workspace, "clone", "--depth=1", self.repository.as_uri(), ".")
            if not given.get("ref", "refs/").startswith("refs/"):
                git(workspace, "fetch", "--depth=1", "origin", given["ref"])
                git(workspace, "checkout", "--detach", given["ref"])
        elif name == "actions/upload-artifact":
            if (workspace / given["path"]).exists():
                shutil.copytree(workspace / given["path"], self.artifacts / given["name"])
        elif name == "actions/download-artifact":
            for artifact in self.artifacts.glob(given["pattern"]):
                hidden = shutil.ignore_patterns(".*")
                shutil.copytree(
                    artifact, workspace / given["path"], ignore=hidden, dirs_exist_ok=True
                )
        else:
            assert name == "actions/setup-python"

    def commands(self):
        """The lines of the log that the runner would act on."""
        lines = self.log.splitlines()
        return [line for line in lines if line.lstrip().startswith("::") or "##[" in line]
