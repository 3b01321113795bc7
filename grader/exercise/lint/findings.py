"""What lint finds, and its report."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.errors import ExerciseError, GraderError
from grader.exercise.parts.base import CompiledPart
from grader.exercise.variant.defects import Code


@dataclass(frozen=True, slots=True)
class Finding:
    code: Code
    part: str | None
    fault: bool  # otherwise it is a note
    error: GraderError


def part_finding(
    compiled: CompiledPart, code: Code, cause: str, fix: str, fault: bool = True
) -> Finding:
    return Finding(code, compiled.spec.id, fault, ExerciseError(cause, fix, compiled.spec.place))


@dataclass(frozen=True, slots=True)
class LintReport:
    findings: tuple[Finding, ...]
    variants: int  # that were tried, having met `require`
    # Why some would not be handed out, and how many for each reason, the commonest first.
    reasons: Mapping[str, int] = field(default_factory=dict)

    @property
    def redrawn(self) -> int:
        return sum(self.reasons.values())

    @property
    def faults(self) -> int:
        return sum(finding.fault for finding in self.findings)

    def to_json(self) -> dict[str, object]:
        findings = [
            {
                "level": "fault" if finding.fault else "note",
                "code": finding.code,
                "part": finding.part,
                "file": finding.error.place and finding.error.place.path,
                "line": finding.error.place and finding.error.place.line,
                "cause": finding.error.cause,
                "fix": finding.error.fix,
            }
            for finding in self.findings
        ]
        return {
            "variants": self.variants,
            "redrawn": self.redrawn,
            "redrawn_because": dict(self.reasons),
            "findings": findings,
        }
