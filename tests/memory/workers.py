"""Runs a function in many threads or forked processes at once."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier


def in_threads(count, work):
    start = Barrier(count)

    def worker(number):
        start.wait(60)
        return work(number)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(worker, range(count)))


def in_processes(count, work):
    """Forked, since a fresh interpreter takes seconds to warm up. A worker's exception is raised here."""
    forking = multiprocessing.get_context("fork")
    start, results = forking.Barrier(count), forking.Queue()

    def worker(number):
        start.wait(60)
        try:
            results.put((number, work(number)))
        except Exception as error:
            results.put((number, error))

    processes = [forking.Process(target=worker, args=[number], daemon=True) for number in range(count)]
    for process in processes:
        process.start()
    by_number = dict(results.get(timeout=120) for _ in processes)
    for process in processes:
        process.join()
    for result in by_number.values():
        if isinstance(result, Exception):
            raise result
    return [by_number[number] for number in range(count)]


def in_another_process(work):
    return in_processes(1, lambda _: work())[0]
