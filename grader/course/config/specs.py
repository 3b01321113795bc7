"""Which file each exercise of a set is. The course's own copy comes before the library's."""

from base64 import b64decode
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from grader.course.config.adjustments import column
from grader.course.config.roster import fold
from grader.course.config.settings import EXERCISES_FOLDER, ISSUED_FORMAT, Course, ProblemSet
from grader.errors import GraderError, Place
from grader.exercise.loading import load_exercise
from grader.exercise.prepared import Prepared
from grader.exercise.spec.exercise import Exercise, Part
from grader.exercise.spec.library import SPEC_SUFFIXES, find_exercise
from grader.files import damaged, read_bytes, read_record, write_file


def own_path(folder: Path, entry: str) -> Path:
    """Where the course keeps this exercise, or will once it is issued."""
    written = PurePosixPath(entry.replace("\\", "/"))
    names = (
        [written]
        if written.suffix in SPEC_SUFFIXES
        else [Path(f"{written}{s}") for s in SPEC_SUFFIXES]
    )
    homes = [folder] if len(written.parts) > 1 else [folder / EXERCISES_FOLDER, folder]
    paths = [home / name for home in homes for name in names]
    return next((path for path in paths if path.is_file()), paths[0])


def own_paths(problem_set: ProblemSet) -> dict[str, Path]:
    """By the exercise's name, which is its file's stem."""
    paths = [own_path(problem_set.folder, entry) for entry in problem_set.exercises]
    names = [fold(path.stem) for path in paths]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        cause = f"Two exercises in this set are called '{repeated}'."
        fix = "To set one twice, copy it to a file with another name."
        raise GraderError(cause, fix, problem_set.place)
    return {path.stem: path for path in paths}


def spec_paths(problem_set: ProblemSet) -> dict[str, Path]:
    """The files to read: the course's own, and the library's for those not yet copied."""
    paths = own_paths(problem_set)
    for (name, path), entry in zip(paths.items(), problem_set.exercises, strict=True):
        if path.is_file():
            continue
        if problem_set.exercise_record(name).exists():
            # The library's may have changed since, and has none of the instructor's fixes.
            fix = f"Restore it. The spec as issued is in {problem_set.exercise_record(name)}."
            raise GraderError(f"{path} was issued, but is now missing.", fix, problem_set.place)
        try:
            paths[name] = find_exercise(entry, problem_set.folder)
        except GraderError as error:
            raise GraderError(error.cause, error.fix, problem_set.place) from None
    return paths


def course_spec_paths(course: Course) -> list[Path]:
    """The exercises of every set, then the drafts that no set lists yet."""
    listed = (path for each in course.sets.values() for path in spec_paths(each).values())
    own = sorted((course.folder / EXERCISES_FOLDER).rglob("[!.]*"))
    return list(dict.fromkeys([*listed, *(path for path in own if path.suffix in SPEC_SUFFIXES)]))


def parts_by_column(exercises: Mapping[str, Prepared]) -> dict[str, Part]:
    return {column(n, part.id): part for n, x in exercises.items() for part in x.exercise.parts}


def load_set(problem_set: ProblemSet, afresh: Collection[str] = ()) -> dict[str, Exercise]:
    """The set's specs, with the members of each pool scaled to the same marks.

    Each has its pictures as they were issued, unless it is to be issued `afresh`.
    """
    exercises = {
        name: load_exercise(path, None if name in afresh else issued_pictures(problem_set, name))
        for name, path in spec_paths(problem_set).items()
    }
    _refuse_clashing_files(problem_set, exercises)
    dropped = problem_set.adjustments.dropped
    for pool in problem_set.pools:
        totals = {
            name: sum(p.points for p in exercises[name].parts if column(name, p.id) not in dropped)
            for name in pool.members
        }
        for name, total in totals.items():
            if not total:
                cause = f"'{name}' is worth nothing, so cannot be scaled to the rest of its pool."
                fix = "To cancel it, list its parts under 'full_marks', and not under 'drop'."
                raise GraderError(cause, fix, problem_set.place)
            scale = (pool.points or max(totals.values())) / total
            points = {part.id: part.points * scale for part in exercises[name].parts}
            exercises[name] = with_points(exercises[name], points)
    return exercises


def issued_pictures(problem_set: ProblemSet, name: str) -> dict[str, bytes]:
    path = problem_set.exercise_record(name)
    try:
        editions = read_record(path, ISSUED_FORMAT)["editions"] if path.exists() else ()
        stored = {file: text for x in editions for file, text in x.get("pictures", {}).items()}
        return {file: b64decode(text) for file, text in stored.items()}
    except (AttributeError, KeyError, TypeError, ValueError):
        raise damaged(Place(str(path))) from None


def _refuse_clashing_files(problem_set: ProblemSet, exercises: Mapping[str, Exercise]) -> None:
    """A student's files share one folder. Nobody has two exercises of a pool that picks one."""
    apart = [set(pool.members) for pool in problem_set.pools if pool.pick == 1]
    owners: dict[str, list[str]] = {}
    for name, file in ((n, file) for n, x in exercises.items() for file in x.handed_files):
        for other in owners.setdefault(file.lower(), []):
            if not any({name, other} <= members for members in apart):
                cause = f"'{other}' and '{name}' both hand out a file called {file}."
                raise GraderError(cause, "Rename one under 'files'.", problem_set.place)
        owners[file.lower()].append(name)


def with_points(exercise: Exercise, points: Mapping[str, float]) -> Exercise:
    parts = (replace(part, points=points.get(part.id, part.points)) for part in exercise.parts)
    return replace(exercise, parts=tuple(parts))


def copy_library_exercises(problem_set: ProblemSet) -> list[Path]:
    """Give the course its own copy of each, so that an upgrade cannot change it."""
    own = own_paths(problem_set)
    missing = {
        own[name]: path for name, path in spec_paths(problem_set).items() if path != own[name]
    }
    for copy, original in missing.items():
        copy_exercise(original, copy)
    return list(missing)


def copy_exercise(original: Path, copy: Path, pictures: Mapping[str, bytes] | None = None) -> None:
    """With the files that it reads. A picture whose file has gone is taken from `pictures`."""
    exercise = load_exercise(original, pictures)
    for name in (*exercise.data.files, *exercise.pictures):
        source = original.parent / name
        if not (copy.parent / name).exists():
            data = read_bytes(source) if source.is_file() else exercise.pictures[name]
            write_file(copy.parent / name, data)
    write_file(copy, read_bytes(original))
