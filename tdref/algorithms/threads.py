"""Sharing independent pieces of work among the cores. Compiled loops release the interpreter."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

# A log is shared out in stretches of about this many steps. Fewer would not repay a thread.
STRETCH = 2**18


def for_each(work: Callable[[Any], Any], tasks: Iterable[Any]) -> None:
    """Call `work(task)` for every task, in any order, with a thread for each core."""
    waiting = list(tasks)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    others, queue = min(cores or 1, len(waiting)) - 1, iter(waiting)

    def take_tasks() -> None:
        try:
            for task in queue:
                work(task)
        finally:
            waiting.clear()  # After an error or an interrupt, no thread starts another.

    with ThreadPoolExecutor(max(others, 1)) as pool:
        helpers = [pool.submit(take_tasks) for _ in range(others)]
        take_tasks()
    for helper in helpers:
        helper.result()
