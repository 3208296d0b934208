"""Installs a conda package: python -m fraudui.stack.download CHANNEL SPEC PREFIX."""

import asyncio
import shutil
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def download(channel: str, spec: str, prefix: Path) -> None:
    downloads = prefix.parent / "downloads"
    shutil.rmtree(prefix, ignore_errors=True)  # what an interrupted attempt left
    gateway = Gateway(cache_dir=downloads / "index")
    records = await solve([channel], [spec], gateway=gateway, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
    (prefix / "installed").touch()


if __name__ == "__main__":
    try:
        asyncio.run(download(sys.argv[1], sys.argv[2], Path(sys.argv[3])))
    except Exception as error:  # rattler's errors share no base class
        sys.exit(str(error))
