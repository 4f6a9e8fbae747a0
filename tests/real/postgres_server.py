"""A private PostgreSQL server: the installed one's programs, or else conda-forge's, put under .servers/."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from real.installing import SERVERS, SetupFailed, alone, free_port, from_conda_forge, hand_to_nobody, run


@contextmanager
def serving():
    """Run a server on a free loopback port, with its data in a temporary folder."""
    with tempfile.TemporaryDirectory(prefix="askgate-postgres-") as folder:
        server = Server(Path(folder))
        try:
            server.start()
            yield server
        finally:
            server.stop()


class Server:
    def __init__(self, folder):
        self._folder, self._process = folder, None
        self._programs = _find_or_install(folder)
        self.password = secrets.token_hex(12)
        (folder / "password").write_text(self.password)
        self._as_owner = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            self._as_owner |= hand_to_nobody(folder)
        options = ["--username=askgate", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--no-locale"]
        run([self._programs / "initdb", "--pgdata=data", "--no-sync", *options], **self._as_owner)
        self.port = free_port()

    def url(self, database):
        return f"postgresql://askgate:{self.password}@127.0.0.1:{self.port}/{database}"

    @contextmanager
    def database(self):
        """The URL of a new, empty database."""
        name = f"store_{secrets.token_hex(6)}"
        self._execute(f"CREATE DATABASE {name}")
        try:
            yield self.url(name)
        finally:
            self._execute(f"DROP DATABASE {name} WITH (FORCE)")

    def start(self):
        import psycopg

        command = [self._programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        command += ["-c", "fsync=off"]  # tests crash the server, never the machine
        log = self._folder / "server.log"
        with log.open("a") as output:
            self._process = subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT, **self._as_owner)
        deadline = time.monotonic() + 60
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                return self._execute("SELECT 1")
            except psycopg.OperationalError:
                time.sleep(0.05)
        raise SetupFailed(f"PostgreSQL did not start:\n{log.read_text()[-2000:]}")

    def stop(self):
        """At once, as in a crash: the next start recovers from the log."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT)
            self._process.wait(60)

    def _execute(self, statement):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True, connect_timeout=10) as connection:
            connection.execute(statement)


@alone("postgresql")
def _find_or_install(scratch):
    """The folder of the server's programs."""
    # An installation cannot be moved, and the server's user cannot reach a checkout in root's home.
    prefix = (SERVERS if _reachable(SERVERS) else scratch) / "postgresql"
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    for folder in [*debian, *map(Path, os.get_exec_path()), prefix / "bin"]:
        if shutil.which("initdb", path=folder) and shutil.which("postgres", path=folder) and _reachable(folder):
            return folder
    return from_conda_forge("postgresql", prefix) / "bin"


def _reachable(folder):
    return os.geteuid() != 0 or all(part.stat().st_mode & 0o001 for part in (folder, *folder.parents) if part.exists())
