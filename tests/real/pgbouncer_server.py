"""A private PgBouncer in transaction mode: the one on PATH, or else Debian's, unpacked for the test."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from real.installing import SetupFailed, free_port, from_debian, hand_to_nobody, run

SETTINGS = """
[databases]
* = host=127.0.0.1 port={server_port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users.txt
pool_mode = transaction
query_wait_timeout = 20
"""


@contextmanager
def serving(database_url):
    """Run the pooler on a free loopback port, and give the database's URL through it."""
    server, port = urlsplit(database_url), free_port()
    url = database_url.replace(f":{server.port}/", f":{port}/")
    with tempfile.TemporaryDirectory(prefix="askgate-pgbouncer-") as name:
        folder = Path(name)
        (folder / "pgbouncer.ini").write_text(SETTINGS.format(server_port=server.port, port=port))
        (folder / "users.txt").write_text(f'"{server.username}" "{server.password}"\n')
        program, env = _find_or_unpack(folder)
        as_owner = hand_to_nobody(folder) if os.geteuid() == 0 else {}
        log = folder / "pooler.log"
        with log.open("w") as output:
            pooler = subprocess.Popen([program, "pgbouncer.ini"], cwd=folder, env=env, stderr=output, **as_owner)
        try:
            _wait_until_up(pooler, url, log)
            yield url
        finally:
            pooler.kill()
            pooler.wait()


def _find_or_unpack(folder):
    if program := shutil.which("pgbouncer"):
        return program, None
    for package in from_debian("pgbouncer"):
        run(["dpkg-deb", "--extract", package, folder])
    libraries = os.pathsep.join({str(library.parent) for library in folder.rglob("lib*.so*")})
    return folder / "usr/sbin/pgbouncer", os.environ | {"LD_LIBRARY_PATH": libraries}


def _wait_until_up(pooler, url, log):
    import psycopg

    deadline = time.monotonic() + 60
    while pooler.poll() is None and time.monotonic() < deadline:
        try:
            return psycopg.connect(url, connect_timeout=10).close()
        except psycopg.OperationalError:
            time.sleep(0.05)
    raise SetupFailed(f"PgBouncer did not start:\n{log.read_text()[-2000:]}")
