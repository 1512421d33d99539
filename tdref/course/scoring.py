"""Judge the answers in one notebook. Each runs in its own guest; the verdict is reached here."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from tdref import exercises
from tdref.checking import saved
from tdref.checking.judging import judge
from tdref.checking.slicing import Program, program_for
from tdref.checking.statements import Statement
from tdref.checking.verdict import Block, Code, Verdict, not_attempted, not_right
from tdref.course.errors import CourseError, NotGraded
from tdref.course.intake.modules import is_installed
from tdref.course.lesson import Lesson
from tdref.course.sandbox.host import Died, Limits, Stopped, new_guest

MOST_RESTARTS = 3


@dataclass(frozen=True)
class Answer:
    program: Program
    verdict: Verdict

    @property
    def lacks(self) -> list[str]:
        """The modules that it failed to import, and that the instructor might supply."""
        names = set(re.findall(r"No module named '(\w{1,60})'", self.verdict.message))
        return sorted(name for name in names if not is_installed(name))


def judge_notebook(
    lesson: Lesson,
    cells: Sequence[saved.Cell],
    modules: Mapping[str, bytes],
    seed: int,
    limits: Limits,
) -> dict[str, Answer]:
    programs = [program_for(name, cells, lesson.given) for name in lesson.exercises]
    return {p.name: Answer(p, _verdict(p, modules, seed, limits)) for p in programs}


def run_control(lesson: Lesson, seed: int, limits: Limits) -> None:
    """Grade the solution. If it does not earn every point, no zero could be trusted."""
    try:
        cells = saved.read(lesson.solution.read_bytes()).cells
        answers = judge_notebook(lesson, cells, {}, seed, limits)
        failures = [a.verdict.message for a in answers.values() if not a.verdict.passed]
    except (NotGraded, saved.Unreadable) as error:
        failures = [str(error)]
    if failures:
        raise CourseError(
            f"The control failed: the solution {lesson.solution} does not earn full marks on this "
            f"machine with these limits, so nobody was graded.\n{failures[0]}"
        )


def _verdict(program: Program, modules: Mapping[str, bytes], seed: int, limits: Limits) -> Verdict:
    name = program.name
    unreadable: list[Block] = []
    if program.problem:
        unreadable = ["Python cannot read the answer's cell:", Code(program.problem)]
    if unreadable and not program.statements:
        return not_right(name, unreadable)
    if program.cell is None:
        advice = [f"The notebook defines nothing named `{name}`."]
        return not_attempted(name, advice)

    left_out: dict[Statement, str] = {}
    died_before = False
    while True:
        running, errors = None, dict(left_out)
        try:
            with new_guest(limits, modules) as guest:
                for running in program.statements:
                    if running not in left_out and (error := guest.define(running)):
                        errors[running] = f"raised {error}"
                running = None
                verdict = judge(exercises.find(name), guest.call, seed)
            if verdict.passed:
                return verdict
            return replace(verdict, blocks=[*verdict.blocks, *unreadable, *_trouble(errors)])
        except Stopped as stop:
            if isinstance(stop, Died) and not died_before:
                died_before = True  # The system may have killed it, so it gets a second chance.
            elif running is None:
                return not_right(name, ["Your function was called, and:", Code(f"It {stop}")])
            elif running.cell == program.cell or len(left_out) == MOST_RESTARTS:
                return not_right(name, _trouble({running: str(stop)}))
            else:  # It lies in another cell, and the answer may well do without it.
                left_out[running] = str(stop)


def _trouble(errors: dict[Statement, str]) -> list[Block]:
    blocks: list[Block] = []
    for statement, what in list(errors.items())[:3]:
        line = statement.source.split("\n")[statement.node.lineno - 1][:200]
        blocks += ["This statement did not finish:", Code(f"{line}\nIt {what}")]
    return blocks
