"""Finding promtool. conda-forge's Prometheus comes without it, so it is unpacked from Debian's."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings


def find_promtool() -> str | None:
    cached = settings.CACHE / "promtool"
    if not shutil.which("promtool") and not cached.exists() and shutil.which("apt-get"):
        _unpack(cached)
    return shutil.which("promtool") or shutil.which(cached)


def _unpack(program: Path) -> None:
    """Installing the package would also start a server. From Debian 13 on, promtool has a package of its own."""
    if os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"])
    program.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=program.parent) as folder:
        if any(subprocess.call(["apt-get", "download", name], cwd=folder) == 0 for name in ("promtool", "prometheus")):
            subprocess.run(["dpkg-deb", "--extract", next(Path(folder).glob("*.deb")), folder], check=True)
            Path(folder, "usr/bin/promtool").rename(program)
