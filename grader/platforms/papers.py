"""Sheets as PDF, for the students of the roster or for numbered seats, with the keys apart."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from grader.course.config.pools import not_picked
from grader.course.config.settings import Course, ProblemSet
from grader.course.issue.fitness import refuse_unfit
from grader.course.issue.issued import open_issued
from grader.course.issue.stored import is_issued
from grader.document.results import WorkedSolution
from grader.exercise.solution.worked import answers_only, worked_solution
from grader.exercise.variant.keys import Key
from grader.platforms.exported import Export, about_students
from grader.platforms.numbered import NumberedSet
from grader.render.documents import Cover, KeyPaper, Paper, SolvedExercise
from grader.render.pdf import PdfWriter

PAPERS_A_FILE = 500  # Typst holds a whole file in memory


@dataclass(frozen=True, slots=True)
class Printing:
    one_file: bool
    worked: bool  # whether the keys have the worked solutions, or only the answers


@dataclass(frozen=True, slots=True)
class _PrintJob:
    file: str
    paper: Paper
    keys: list[Key]

    def solved(self, solve: Callable[[Key], WorkedSolution]) -> KeyPaper:
        exercises = map(SolvedExercise, self.paper.sheets, map(solve, self.keys))
        return KeyPaper(self.paper.cover, tuple(exercises))


def students_pdfs(course: Course, problem_set: ProblemSet, printing: Printing) -> Export:
    issued = open_issued(course, problem_set)
    refuse_unfit(problem_set, issued.prepared)
    jobs = (
        _PrintJob(student.id, issued.paper(student, own), [exercise.key for exercise in own])
        for student in course.roster
        if (own := issued.own_exercises(student)) is not None
    )
    notes = about_students(
        [student.id for student in course.roster if not is_issued(problem_set, student)],
        f"No sheet has been issued. Run `grader issue {problem_set.name}`, and export again.",
    )
    return Export(_files(problem_set.name, jobs, printing), notes)


def numbered_pdfs(
    course: Course, problem_set: ProblemSet, count: int, printing: Printing
) -> Export:
    numbered = NumberedSet(course, problem_set)

    def job(number: int) -> _PrintJob:
        spare = not_picked(
            problem_set.pools, course.seed, f"{problem_set.stored_name}/paper/{number}"
        )
        own = [numbered.variant(n, "paper", number) for n in numbered.exercises if n not in spare]
        label = f"Variant {number}"
        cover = Cover(
            course.title,
            problem_set.name,
            label,
            notes=problem_set.adjustments.notices,
            set_title=problem_set.title,
        )
        paper = Paper(cover, tuple(exercise.sheet() for exercise in own))
        file = f"variant-{number:0{len(str(count))}}"
        return _PrintJob(file, paper, [exercise.key for exercise in own])

    jobs = map(job, range(1, count + 1))
    return Export(_files(f"{problem_set.name}-variants", jobs, printing))


def _files(stem: str, jobs: Iterator[_PrintJob], printing: Printing) -> Iterator[tuple[str, bytes]]:
    """The keys stay out of the sheets' folder, so that printing all of it cannot print them."""
    writer = PdfWriter()
    solve, write_keys = (
        (worked_solution, writer.keys) if printing.worked else (answers_only, writer.answers)
    )
    batches = iter(lambda: list(islice(jobs, PAPERS_A_FILE)), [])
    for volume, batch in enumerate(batches, 1):
        suffix = f"-{volume}" if volume > 1 else ""
        if printing.one_file:
            yield f"{stem}-sheets{suffix}.pdf", writer.sheets([job.paper for job in batch])
        else:
            for job in batch:
                yield f"{stem}-sheets/{job.file}.pdf", writer.sheets([job.paper])
        for job in batch:
            files = job.paper.files.items()
            yield from ((f"{stem}-sheets/{job.file}/{name}", data) for name, data in files)
        yield f"{stem}-keys{suffix}.pdf", write_keys([job.solved(solve) for job in batch])
