"""`askgate serve`, as its own process on a free loopback port."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
from real.installing import SetupFailed


@dataclass
class Server:
    url: str
    token: str
    log: Path

    @property
    def workers(self):
        return [int(pid) for pid in re.findall(r"Started server process \[(\d+)]", self.log.read_text())]

    def client(self):
        headers = {"Authorization": f"Bearer {self.token}"}
        limits = httpx.Limits(keepalive_expiry=None)
        return httpx.Client(base_url=self.url, headers=headers, timeout=60, limits=limits, trust_env=False)


@contextmanager
def serving(*options, workers=1, token=""):
    command = [sys.executable, "-m", "askgate", "serve", "--port", "0", "--workers", str(workers), *options]
    with tempfile.NamedTemporaryFile() as output:
        environment = os.environ | {"ASKGATE_TOKEN": token}
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output, start_new_session=True)
        try:
            yield _once_ready(process, Path(output.name), workers, token)
            process.terminate()
            process.wait(60)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def _once_ready(process, log, workers, token):
    deadline = time.monotonic() + 180
    while process.poll() is None and time.monotonic() < deadline:
        said = log.read_text()
        if said.count("startup complete") == workers and (url := re.search(r"running on (http://\S+) ", said)):
            return Server(url[1], token or re.search(r"^ASKGATE_TOKEN=(\w+)$", said, re.MULTILINE)[1], log)
        time.sleep(0.05)
    raise SetupFailed(f"The server did not start:\n{log.read_text()[-2000:]}")
