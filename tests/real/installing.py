"""Finds the programs that the real tests need, or installs them under .servers/."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

SERVERS = Path(__file__).resolve().parents[2] / ".servers"
NEWEST_PYTHON = "3.14"


class SetupFailed(Exception):
    pass


@contextmanager
def alone(name):
    """Test workers take turns at what they share under .servers/."""
    from filelock import FileLock

    SERVERS.mkdir(exist_ok=True)
    with FileLock(SERVERS / f"{name}.lock"):
        yield


def newest_python():
    prefix = SERVERS / f"python{NEWEST_PYTHON}"
    if not (prefix / "bin" / "python").exists():
        from_conda_forge(f"python={NEWEST_PYTHON}", prefix)
    return prefix / "bin" / "python"


def from_conda_forge(package, prefix):
    if not (micromamba := shutil.which("micromamba")):
        raise SetupFailed(f"These tests need {package}. Put micromamba on PATH, which will install it for them.")
    run([micromamba, "create", "--yes", "--prefix", prefix, "--override-channels", "-c", "conda-forge", package])
    return prefix


@alone("debian")
def from_debian(package):
    """The files of a package and of those that it needs and the machine lacks. Nothing is installed."""
    folder = SERVERS / "debian" / package
    if not list(folder.glob(f"{package}_*.deb")):
        if not shutil.which("apt-get"):
            raise SetupFailed(f"These tests need {package}. Put it on PATH.")
        for part in ("partial", "lists/partial"):
            (folder / part).mkdir(parents=True, exist_ok=True)
        private = [f"Dir::Cache={folder}", f"Dir::Cache::archives={folder}", f"Dir::State::lists={folder / 'lists'}"]
        # With no hooks: a container's would empty the machine's own cache.
        (folder / "apt.conf").write_text("#clear APT::Update::Post-Invoke;\nDebug::NoLocking true;\n")
        apt = ["apt-get", "--yes", "-c", folder / "apt.conf", *(f"--option={each}" for each in private)]
        run([*apt, "update"])
        run([*apt, "install", "--download-only", "--reinstall", "--no-install-recommends", package])
    return list(folder.glob("*.deb"))


def hand_to_nobody(folder):
    """For a server that refuses to run as root. Returns the options of `subprocess` that start it as the new owner."""
    import pwd

    nobody = pwd.getpwnam("nobody")
    for path in (folder, *folder.iterdir()):
        os.chown(path, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def run(command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    if done.returncode:
        raise SetupFailed(f"{' '.join(map(str, command))} failed:\n{(done.stdout + done.stderr)[-2000:]}")
