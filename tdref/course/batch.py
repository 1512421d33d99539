"""`tdref course grade`: take in a class's files, grade what is new, and write the results."""

import signal
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import closing, contextmanager
from pathlib import Path

from nbgrader.api import Gradebook
from tqdm import tqdm

from tdref.course.autograded import Json
from tdref.course.directory import Course, registered_lessons
from tdref.course.errors import CourseError, NotGraded
from tdref.course.files import write_whole
from tdref.course.gradebook import record, withdraw
from tdref.course.intake.filing import take_in
from tdref.course.pages import Report, write_feedback
from tdref.course.results import GRADED, MISSING, NOT_GRADED, as_csv, survey
from tdref.course.sandbox.host import Limits
from tdref.course.scoring import run_control
from tdref.course.submission import Submission
from tdref.course.workers import in_parallel

TABLE, REPORT = "grades.csv", "report.html"
MOST_LISTED = 20

Failures = dict[tuple[str, str], str]


def grade_class(
    root: Path, source: Path | None = None, *, jobs: int | None = None, unconfined: bool = False
) -> str:
    """Bring the gradebook, the table, the feedback and the report up to date, and sum them up."""
    course = Course.at(root)
    course.settings.unconfined |= unconfined
    limits = course.limits([source] if source else [])
    if limits.readable is None:
        print("Warning: submitted code is running unconfined, with your rights.", file=sys.stderr)
    with course.gradebook() as gradebook:
        known = registered_lessons(gradebook)
        if not course.lessons or course.lessons.keys() - known:
            raise CourseError(f"{root} is not fully set up. Run `tdref course init` on it again.")
        if source:
            take_in(course, source)
        with _uninterrupted():
            pending = _withdraw_stale(course, gradebook)
        failures: Failures = {}
        try:
            _grade(pending, gradebook, limits, jobs, failures)
        except BrokenExecutor as error:
            raise CourseError("A grading process was killed. Grade again to go on.") from error
        finally:  # An interrupted run, too, leaves a table that is true.
            summary = _publish(course, gradebook, failures, len(pending))
    return summary


def _withdraw_stale(course: Course, gradebook: Gradebook) -> list[Submission]:
    """Remove every score that no longer holds, and return the submissions that need one."""
    pending = []
    for result in survey(course, gradebook):
        submission = result.submission
        if result.status != GRADED and (result.marks.auto or submission.graded_path.exists()):
            for name in (TABLE, REPORT):
                (course.root / name).unlink(missing_ok=True)
            submission.discard("autograded")
            withdraw(gradebook, submission)
        if result.status == NOT_GRADED:
            pending.append(submission)
    return pending


def _grade(
    pending: Sequence[Submission],
    gradebook: Gradebook,
    limits: Limits,
    jobs: int | None,
    failures: Failures,
) -> None:
    for lesson in {s.lesson.name: s.lesson for s in pending}.values():
        run_control(lesson, pending[0].course.seed, limits)
    if not pending:
        return
    with closing(in_parallel(pending, limits, jobs)) as outcomes:
        for submission, future in tqdm(outcomes, "Grading", len(pending), unit=" notebooks"):
            with _uninterrupted():
                if reason := _save(gradebook, submission, future):
                    failures[submission.student, submission.lesson.name] = reason


def _save(gradebook: Gradebook, submission: Submission, future: Future[Json]) -> str:
    """Keep the scores, or return why there are none. One submission never stops the batch."""
    try:
        notebook = future.result()
        record(gradebook, submission, notebook)
        submission.store(notebook)  # last, since this is what marks it as done
    except BrokenExecutor:
        raise
    except Exception as error:
        gradebook.db.rollback()
        withdraw(gradebook, submission)
        return str(error) if isinstance(error, NotGraded) else f"The grader failed: {error!r}"
    return ""


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C back, since in the middle of a commit it leaves the gradebook unusable."""
    pressed = []
    handler = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if pressed:
        raise KeyboardInterrupt


def _publish(course: Course, gradebook: Gradebook, failures: Failures, tried: int) -> str:
    report, rows = Report(), []
    for result in survey(course, gradebook, failures):
        report.add(result)
        rows.append(result.row())
        if result.status == MISSING:
            result.submission.discard("feedback")
        else:
            write_feedback(result)
    write_whole(course.root / TABLE, as_csv(rows))
    write_whole(course.root / REPORT, report.html())

    count = Counter(row["status"] for row in rows)
    unchanged = count[GRADED] + count[NOT_GRADED] - tried
    problems = [row for row in rows if row["status"] == NOT_GRADED][:MOST_LISTED]
    lines = [
        f"{count[GRADED]} graded ({unchanged} unchanged), {count[NOT_GRADED]} not graded, "
        f"{count[MISSING]} missing.",
        *(f"  {row['student']}, {row['lesson']}: {row['note']}" for row in problems),
        f"See {TABLE}, {REPORT} and {course.folder('feedback').name}/ in {course.root}.",
    ]
    # A file's name could hold a terminal's escape codes.
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines)
