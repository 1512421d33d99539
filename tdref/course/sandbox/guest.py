"""The process in which submitted code runs. It reads pickled requests and writes lines of JSON.

Nothing that it says is trusted after its first reply: the judging is done by the other side.
"""

import ctypes
import json
import math
import os
import pickle
import signal
import socket
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tdref.checking import guards
from tdref.checking.calling import Call, attempt
from tdref.checking.slicing import new_namespace, undefined
from tdref.checking.statements import Statement
from tdref.course.sandbox import confinement, machine_code

MEGABYTE = 2**20
SCRATCH_MEGABYTES = 64
PR_SET_PDEATHSIG = 1


@dataclass(frozen=True)
class Terms:
    """The first request: how the guest is to restrict itself. Without `readable`, it is free."""

    scratch: Path
    megabytes: int
    readable: list[Path] | None


def serve() -> None:
    """Answer requests on the standard streams, which submitted code finds closed and silent."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    namespace = new_namespace()
    while requests.peek(1):
        request = pickle.load(requests)
        if isinstance(request, Call):
            reply = attempt(namespace.get(request.name, undefined), request).to_json()
        elif isinstance(request, Statement):
            reply = json.dumps(_define(request, namespace))
        else:
            reply = json.dumps(_accept(request))
        replies.write(reply + "\n")
        replies.flush()


def _define(statement: Statement, namespace: dict[str, Any]) -> dict[str, Any]:
    try:
        statement.run(namespace)
    except BaseException as error:
        fatal = isinstance(error, EOFError | MemoryError) or not isinstance(error, Exception)
        return {"error": f"{type(error).__name__}: {error}"[:500], "fatal": fatal}
    return {"error": "", "fatal": False}


def _accept(terms: Terms) -> dict[str, Any]:
    os.chdir(terms.scratch)
    sys.path.append(str(terms.scratch))  # last, so that a student's own modules shadow nothing
    for name in ("HOME", "USERPROFILE", "TMPDIR", "MPLCONFIGDIR", "NUMBA_CACHE_DIR"):
        os.environ[name] = str(terms.scratch)
    sys.setrecursionlimit(10_000)  # at least what any notebook server allows
    guards.WALL_SECONDS = math.inf  # The other side can tell a sleeping answer from a busy machine.
    sys.addaudithook(_keep_guard)
    machine_code.lend(terms.scratch)
    try:
        if sys.platform == "linux":
            _set_limits(terms.megabytes)
        if terms.readable is not None:
            confinement.confine(terms.readable, terms.scratch)
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}
    return {"error": "", "pid": os.getpid()}


def _keep_guard(event: str, arguments: tuple) -> None:
    """Calls into the reference are seen by a trace function, which an answer may not switch off."""
    refusal = "a debugger or tracer cannot be used during grading"
    if event == "builtins.breakpoint":
        raise RuntimeError(refusal)
    if event == "sys.settrace":
        caller = sys._getframe(1)
        is_explicit = "settrace" in caller.f_code.co_names  # Python also resets it by itself.
        if is_explicit and caller.f_globals.get("__name__") not in (guards.__name__, "threading"):
            raise RuntimeError(refusal)


def _set_limits(megabytes: int) -> None:
    import resource

    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)  # Never outlive the grader.
    for kind, most in [
        (resource.RLIMIT_AS, megabytes * MEGABYTE),
        (resource.RLIMIT_FSIZE, SCRATCH_MEGABYTES * MEGABYTE),
        (resource.RLIMIT_NOFILE, 32),
        (resource.RLIMIT_CORE, 0),
    ]:
        allowed = resource.getrlimit(kind)[1]
        limit = most if allowed == resource.RLIM_INFINITY else min(most, allowed)
        resource.setrlimit(kind, (limit, limit))


def fork_guests() -> None:
    """Fork a guest for each pair of pipes that arrives, which saves starting Python each time.

    Unlike multiprocessing's fork server, this has never seen the grader's environment or modules.
    """
    from tdref import exercises

    exercises.by_lesson()  # A call's arguments may refer to them.
    confinement.obstacle()  # loads its libraries
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        with socket.socket(fileno=os.dup(0)) as grader:
            _, pipes, _, _ = socket.recv_fds(grader, 1, 2)
        if not pipes:
            return
        is_guest = os.fork() == 0
        for stream, pipe in enumerate(pipes):
            if is_guest:
                os.dup2(pipe, stream)
            os.close(pipe)
        if is_guest:
            try:
                serve()
            finally:
                os._exit(0)
