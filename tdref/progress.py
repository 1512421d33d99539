"""`tdref progress`: which exercises pass in a folder of saved notebooks."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tdref.checking import saved
from tdref.checking.calling import attempt
from tdref.checking.exercise import Exercise
from tdref.checking.guards import CalledReference, TooSlow, guarded
from tdref.checking.judging import passes
from tdref.checking.slicing import Program, program_for
from tdref.exercises import by_lesson

PASSES, FAILS, UNTOUCHED = "[x]", "[!]", "[ ]"


def report(directory: Path) -> Iterator[str]:
    """A few lines for each notebook. This runs the answers in them, with your own rights."""
    sys.path.append(str(directory))  # An answer may import the learner's own modules.
    passed = total = 0
    for path in sorted(directory.glob("*.ipynb")):
        try:
            notebook = saved.read(path.read_bytes())
        except saved.Unreadable as reason:
            yield f"{path.name} {reason}."
            continue
        marks = {exercise.name: _mark(exercise, program) for exercise, program in _found(notebook)}
        if marks:
            here = list(marks.values()).count(PASSES)
            passed, total = passed + here, total + len(marks)
            yield f"{path.name}: {here} of {len(marks)}"
            yield from (f"  {mark} {name}" for name, mark in marks.items())
    if total:
        key = f"{PASSES} passes, {FAILS} not right yet, {UNTOUCHED} not attempted"
        yield f"{passed} of {total} exercises pass.  {key}"
    else:
        yield f"There are no lessons in {directory}."


def _found(notebook: saved.Notebook) -> list[tuple[Exercise, Program]]:
    """The exercises of the lesson that this notebook holds most of, whatever it is called."""
    text = "\n".join(cell.source for cell in notebook.cells)

    def defined(exercises: tuple[Exercise, ...]) -> int:
        return sum(f"def {exercise.name}(" in text for exercise in exercises)

    lesson = max(by_lesson().values(), key=defined)
    return [(e, program_for(e.name, notebook.cells)) for e in lesson] if defined(lesson) else []


def _mark(exercise: Exercise, program: Program) -> str:
    if not any(exercise.name in s.binds and not s.is_stub for s in program.statements):
        return FAILS if program.problem else UNTOUCHED
    try:
        answer = guarded(program.run)
    except (TooSlow, CalledReference):
        return FAILS
    return PASSES if passes(exercise, partial(attempt, answer)) else FAILS
