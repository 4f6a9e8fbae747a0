"""Chromium under Playwright: the one on PATH, or else Debian's, unpacked under .servers/."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from real.installing import SERVERS, alone, from_debian, run


@contextmanager
def browsing():
    from playwright.sync_api import sync_playwright

    program, environment = _find_or_unpack()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, env=environment, args=["--disable-gpu"])


@alone("chromium")
def _find_or_unpack():
    if program := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome"):
        return program, None
    folder = SERVERS / "chromium"
    fonts = folder / "fonts.conf"  # written last, so it also shows that the unpacking ended
    if not fonts.exists():
        folder.mkdir(exist_ok=True)
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda package: run(["dpkg-deb", "--extract", package, folder]), from_debian("chromium")))
        fonts.write_text(f"<fontconfig><dir>{folder}/usr/share/fonts</dir><dir>/usr/share/fonts</dir></fontconfig>")
    libraries = os.pathsep.join(sorted({str(library.parent) for library in folder.rglob("lib*.so*")}))
    environment = os.environ | {"LD_LIBRARY_PATH": libraries, "FONTCONFIG_FILE": str(fonts)}
    return folder / "usr/lib/chromium/chromium", environment
