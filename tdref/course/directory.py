"""A course directory: nbgrader's standard layout, and course.json with its format and its seed."""

import hashlib
import json
import os
import re
import secrets
import sysconfig
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from traitlets import Bool, Float, Integer
from traitlets.config import Config, Configurable, PyFileConfigLoader

from tdref.course import release
from tdref.course.errors import CourseError
from tdref.course.files import TEMPLATES, choose_lessons, lessons_root, write_whole
from tdref.course.lesson import Lesson
from tdref.course.sandbox import confinement
from tdref.course.sandbox.host import Limits

FORMAT = 1
RECORD = "course.json"
CONFIG = "nbgrader_config.py"


class Grading(Configurable):
    """The settings `c.Grading.*` in nbgrader_config.py."""

    seconds = Float(10.0, min=0.1, help="The time for one statement or call.").tag(config=True)
    megabytes = Integer(2048, min=256, help="The memory for one answer.").tag(config=True)
    unconfined = Bool(False, help="Grade even where code cannot be confined.").tag(config=True)


class Course:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.folders = CourseDirectory(config=config)
        self.root = Path(self.folders.root)
        self.settings = Grading(config=config)
        self.seed = _read_record(self.root)["seed"]

    @classmethod
    def at(cls, root: Path) -> "Course":
        _read_record(root)
        try:
            config = PyFileConfigLoader(CONFIG, path=str(root)).load_config()
            config.CourseDirectory.root = str(root.resolve())
            return cls(config)
        except Exception as error:  # The file is Python, so anything can go wrong in it.
            raise CourseError(f"{root / CONFIG} cannot be used: {error}") from error

    def gradebook(self) -> Gradebook:
        # To make a new gradebook nbgrader runs `alembic`, even if its environment is not active.
        scripts, path = sysconfig.get_path("scripts"), os.get_exec_path()
        if scripts not in path:
            os.environ["PATH"] = os.pathsep.join([scripts, *path])
        return Gradebook(self.folders.db_url, self.folders.course_id)

    def folder(self, step: str, student: str = ".", lesson: str = ".") -> Path:
        """Such as submitted/STUDENT/LESSON, where `step` is "submitted"."""
        name = getattr(self.folders, f"{step}_directory")
        return Path(self.folders.format_path(name, student, lesson))

    def notebook(self, step: str, student: str, lesson: str) -> Path:
        return self.folder(step, student, lesson) / f"{lesson}.ipynb"

    @cached_property
    def lessons(self) -> dict[str, Lesson]:
        names = sorted(path.parent.name for path in self.folder("release").glob("*/*.ipynb"))
        return {
            name: Lesson(name, path.read_bytes(), self.notebook("source", ".", name))
            for name in names
            if (path := self.notebook("release", ".", name)).exists()
        }

    def limits(self, private: Sequence[Path] = ()) -> Limits:
        """What submitted code is held to. It is confined wherever it can be."""
        obstacle = confinement.obstacle()
        if obstacle and not self.settings.unconfined:
            raise CourseError(
                f"Submitted code cannot be confined here: {obstacle}. It would run with your "
                "rights, able to read and change your files. To accept that, add --unconfined "
                f"(for nbgrader's own commands, set c.Grading.unconfined = True in {CONFIG})."
            )
        readable = None if obstacle else confinement.readable_paths([self.root, *private])
        return Limits(self.settings.seconds, self.settings.megabytes, readable)

    def fingerprint(self, lesson: Lesson, files: Sequence[Path]) -> str:
        """Changes with anything on which the score for these files depends."""
        terms = (self.seed, self.settings.seconds, self.settings.megabytes, GRADER_VERSION)
        digest = hashlib.sha256(repr(terms).encode() + lesson.release)
        for path in files:
            with path.open("rb") as file:
                digest.update(os.fsencode(path.name))
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()


def _grader_version() -> str:
    parts = ("checking", "exercises", "course")
    sources = sorted(path for part in parts for path in (confinement.PACKAGE / part).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


GRADER_VERSION = _grader_version()


def _read_record(root: Path) -> dict:
    path = root / RECORD
    if not path.is_file():
        raise CourseError(f"{root} is not a course directory. `tdref course init` makes one.")
    try:
        record = json.loads(path.read_bytes())
        if record["format"] != FORMAT:
            raise CourseError(
                f"{root} has format {record['format']}, and this tdref reads format {FORMAT}. "
                "Use the version of tdref that made it."
            )
        return {"seed": int(record["seed"])}
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{path} is damaged ({error!r}). Restore it from a backup.") from error


def initialise(root: Path, wanted: Sequence[str] = ()) -> list[str]:
    """Add what the course directory lacks, change nothing that it has, and name the new lessons."""
    solutions = choose_lessons(lessons_root() / "solutions", wanted)
    if not (root / RECORD).exists():
        if (root / CONFIG).exists() and "tdref" not in (root / CONFIG).read_text("utf-8"):
            raise CourseError(f"{root} holds another nbgrader course. Choose a new folder.")
        record = {"format": FORMAT, "seed": secrets.randbits(63)}
        write_whole(root / RECORD, json.dumps(record, indent=2).encode())
        (root / RECORD).chmod(0o600)
    if not (root / CONFIG).exists():
        course_id = re.sub(r"[^A-Za-z0-9_-]+", "-", root.resolve().name)
        template = (TEMPLATES / f"{CONFIG}.txt").read_text("utf-8")
        write_whole(root / CONFIG, template.replace("COURSE_ID", course_id).encode())

    course, added = Course.at(root), []
    with course.gradebook() as gradebook:
        known = registered_lessons(gradebook)
    for solution in solutions:
        lesson = solution.stem
        source = course.notebook("source", ".", lesson)
        if not source.exists():
            write_whole(source, solution.read_bytes())
        if lesson not in known or not course.notebook("release", ".", lesson).exists():
            release.generate(course.config, lesson)
            added.append(lesson)
    return added


def registered_lessons(gradebook: Gradebook) -> set[str]:
    """The lessons that `init` has finished setting up."""
    return {entry.name for entry in gradebook.assignments if entry.notebooks}
