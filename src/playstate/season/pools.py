"""Runs a function on each task, in other processes or on a Dask cluster.

The function returns None or a problem in words. Its exception, or its process's death, becomes one.
"""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import nullcontext
from typing import Any, TypeVar

import loky

from playstate.core.errors import Refusal

T = TypeVar("T")
Finished = Generator[tuple[T, str | None], None, None]

_CONNECT_S = 10
# Without these, glibc and Polars keep what they free, and a worker grows from match to match.
_RETURN_MEMORY = {"MALLOC_ARENA_MAX": "1", "_RJEM_MALLOC_CONF": "dirty_decay_ms:0,muzzy_decay_ms:0"}
_DIED = "The process that analysed it died, perhaps for lack of memory. Try fewer matches at once."


def on_local_cores(
    work: Callable[[T], str | None], tasks: Sequence[T], jobs: int | None
) -> Finished[T]:
    """Each worker is a pool of its own, so that one which dies takes only its own task with it."""
    cores = loky.cpu_count()
    jobs = min(jobs or cores, len(tasks))
    limits = ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")
    env = dict.fromkeys(limits, str(max(cores // jobs, 1))) | _RETURN_MEMORY
    env |= {name: os.environ[name] for name in limits if name in os.environ}
    pools, waiting = [], deque(tasks)
    running: dict[Future[str | None], tuple[T, Any]] = {}

    def start_next(pool: Any = None) -> None:
        if not waiting:
            return
        if pool is None:
            pool = loky.ProcessPoolExecutor(1, initializer=_serve, initargs=(os.getpid(),), env=env)
            pools.append(pool)
        task = waiting.popleft()
        running[pool.submit(work, task)] = task, pool

    try:
        for _ in range(jobs):
            start_next()
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                task, pool = running.pop(future)
                has_died = isinstance(future.exception(), BrokenExecutor)
                start_next(None if has_died else pool)
                yield task, _DIED if has_died else _problem(future)
    finally:
        for pool in pools:
            pool.shutdown(kill_workers=bool(running))


def _serve(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # On Windows a launcher stands between, and a parent's id outlasts it.
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def on_cluster(
    work: Callable[[T], str | None], tasks: Sequence[T], scheduler: Any, say: Callable[[str], None]
) -> Finished[T]:
    """`scheduler` is an address, or a `Client`, which is left open."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        remedy = 'Install it with pip install "playstate[cluster]"'
        raise Refusal("--scheduler", "Dask is not installed", remedy) from None
    connection: Any
    try:
        if isinstance(scheduler, Client):
            connection = nullcontext(scheduler)
        else:
            connection = Client(scheduler, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        remedy = "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786"
        raise Refusal(f"--scheduler {scheduler}", "no scheduler answers there", remedy) from error
    with connection as client:
        if not client.nthreads():
            say("Waiting for workers to join the scheduler")
        futures = {client.submit(work, task, pure=False): task for task in tasks}
        try:
            for future in as_completed(futures, loop=client.loop):
                if future.cancelled():
                    cause = "the cluster was lost, or cancelled the work"
                    raise Refusal("--scheduler", cause, "Run again: finished matches are kept")
                has_died = isinstance(future.exception(), KilledWorker)
                yield futures[future], _DIED if has_died else _problem(future)
        finally:
            for future in futures:
                future.release()


def _problem(future: Any) -> str | None:
    if error := future.exception():
        return f"playstate failed on it, with {type(error).__name__}: {error}"
    return future.result()
