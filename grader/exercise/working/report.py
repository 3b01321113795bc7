"""What a student is told of their working. None of it gives a formula away."""

from collections.abc import Sequence

from grader.document.passage import listed
from grader.exercise.working.findings import Credit, LineFinding, LineStatus, Stage
from grader.marking.outcome import LineMark
from grader.marking.reading.working.statements import WorkingLine


class WorkingReport:
    def __init__(
        self, lines: Sequence[WorkingLine], findings: Sequence[LineFinding], objective: str
    ) -> None:
        """`objective` is the name of the first stage."""
        self._lines, self._findings = lines, findings
        self._names = {stage: stage.value for stage in Stage} | {Stage.OBJECTIVE: objective}

    def line_marks(self, unchecked: int | None) -> tuple[LineMark, ...]:
        return tuple(self._line_mark(line, unchecked) for line in self._lines)

    def _line_mark(self, line: WorkingLine, unchecked: int | None) -> LineMark:
        found = [x for x in self._findings if x.line == line.number]
        statuses = {x.status for x in found}
        if unchecked and line.number >= unchecked and line.statements:
            return LineMark("unchecked", "Not checked.")
        if LineStatus.WRONG in statuses:
            return LineMark("incorrect", "Does not follow.")
        if line.problem:
            return LineMark("invalid", f"Left out. {line.problem}")
        if LineStatus.FOLLOWS in statuses:
            return LineMark("follows", "Follows from a line that is wrong.")
        if LineStatus.RIGHT not in statuses:
            return LineMark("unchecked", "")
        shown = (x.stage for x in found if x.reaches or x.stage is Stage.CURVATURE)
        stages = [f"the {self._names[stage]}" for stage in dict.fromkeys(shown) if stage]
        return LineMark("correct", f"Right: {listed(stages)}." if stages else "Right.")

    def message(self, credit: Credit, unchecked: int | None) -> str:
        if credit.share == 1:
            return "Correct."
        shares = {
            Stage.OBJECTIVE: credit.objective,
            Stage.SLOPE: credit.slope,
            Stage.SOLUTION: credit.solution,
        }
        wrong = [x for x in self._findings if x.status is LineStatus.WRONG]
        sentences = [self._fault(wrong[0])] if wrong else []
        if unchecked:
            sentences.append(f"From line {unchecked} there is too much to check: write less.")
        faulty = {x.stage for x in wrong}
        followed = {x.stage for x in self._findings if x.reaches and x.status is LineStatus.FOLLOWS}
        for stages, said in (
            ([x for x in shares if shares[x] == 1], "Right: {}."),
            ([x for x in shares if x in followed - faulty], "Follows from your own lines: {}."),
            (
                [x for x in shares if shares[x] < 1 and x not in faulty | followed],
                "Not shown in full: {}.",
            ),
        ):
            if stages:
                sentences.append(said.format(listed([f"the {self._names[x]}" for x in stages])))
        if credit.final is None and not wrong:
            sentences.append("End with a formula in the symbols: its value is not enough.")
        return " ".join(sentences)

    def _fault(self, finding: LineFinding) -> str:
        earlier = [x for x in self._findings if x.line < finding.line and x.stage]
        if finding.stage is Stage.OBJECTIVE and not any(
            x.status is LineStatus.RIGHT for x in earlier
        ):
            return f"Line {finding.line} does not follow from the model."
        if earlier and finding.stage:
            return f"Line {finding.line} is the first that does not follow."
        return f"Line {finding.line} is not right."
