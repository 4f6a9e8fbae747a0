"""A private Ollama server with a small model, set up under .servers/ on first use."""

import os
import shutil
import subprocess
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from real.installing import SERVERS, SetupFailed, alone, free_port, from_conda_forge, run

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
MODEL = "smollm2-135m"
# Ollama does not always recognise the chat template in a model's own files. Several threads crawl on a busy machine.
MODELFILE = '''FROM ./weights
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_predict 300
PARAMETER num_thread 1
'''


@contextmanager
def serving():
    """Run the server on a free loopback port, with MODEL imported, and give its address."""
    program = _find_or_install()
    home = SERVERS / "ollama-home"
    home.mkdir(parents=True, exist_ok=True)
    host = f"127.0.0.1:{free_port()}"
    env = os.environ | {
        "HOME": str(home),
        "OLLAMA_MODELS": str(home / "models"),
        "OLLAMA_HOST": host,
        "OLLAMA_NO_CLOUD": "1",
    }
    log = home / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen([program, "serve"], env=env, stdout=output, stderr=subprocess.STDOUT)
    try:
        _wait_until_up(server, f"http://{host}", log)
        if subprocess.run([program, "show", MODEL], env=env, capture_output=True).returncode:
            _import_model(program, env)
        yield f"http://{host}"
    finally:
        server.terminate()
        try:
            server.wait(20)
        except subprocess.TimeoutExpired:
            server.kill()
            server.wait()


@alone("ollama")
def _find_or_install():
    prefix = SERVERS / "ollama"
    if program := shutil.which("ollama", path=prefix / "bin") or shutil.which("ollama"):
        return program
    return from_conda_forge("ollama=*=cpu*", prefix) / "bin" / "ollama"


@alone("ollama")
def _import_model(program, env):
    from huggingface_hub import snapshot_download

    snapshot = snapshot_download(
        REPOSITORY,
        revision=REVISION,
        allow_patterns=["*.json", "merges.txt", "model.safetensors"],
        ignore_patterns=["*/*"],
    )
    with tempfile.TemporaryDirectory(dir=SERVERS) as folder:
        # A snapshot is links into the download cache, which Ollama refuses to follow.
        shutil.copytree(snapshot, Path(folder, "weights"))
        Path(folder, "Modelfile").write_text(MODELFILE)
        run([program, "create", MODEL, "--quantize", "q8_0"], cwd=folder, env=env)


def _wait_until_up(server, address, log):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 60
    while server.poll() is None and time.monotonic() < deadline:
        try:
            direct.open(f"{address}/api/version", timeout=5).close()
            return
        except OSError:
            time.sleep(0.2)
    raise SetupFailed(f"Ollama did not start. See {log}.")
