"""Find a Chromium or Chrome for the tests. Run as a script, install one if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

NAMES = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
]


def system_browser() -> str | None:
    """The browser that CHROMIUM names, else one that is installed. None leaves the choice to Playwright."""
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


def install_from_debian() -> bool:
    release = Path("/etc/os-release")
    # Ubuntu's package of the same name is a snap, which does not run in containers.
    if not (release.exists() and "ID=debian" in release.read_text().splitlines()):
        return False
    as_root = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if as_root and not shutil.which("sudo"):
        return False
    steps = [["update", "-qq"], ["install", "-y", "-qq", "--no-install-recommends", "chromium", "fonts-dejavu-core"]]
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    return all(subprocess.run([*apt, *step], check=False).returncode == 0 for step in steps)


if __name__ == "__main__" and not (system_browser() or install_from_debian()):
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
