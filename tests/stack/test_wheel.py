import json
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from tests.support.installation import fetch, free_port


def install_wheel(directory: Path) -> Path:
    """A new environment that holds only the built wheel, and borrows this one's dependencies to save time."""
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={directory}"]
    subprocess.run(build, cwd=Path(__file__).parents[2], check=True)
    environment = directory / "environment"
    venv.create(environment, symlinks=True)
    install = [sys.executable, "-m", "uv", "pip", "install", "--offline", "--no-deps", "--no-cache", "--quiet"]
    subprocess.run([*install, f"--python={environment}", *directory.glob("*.whl")], check=True)
    # Python does not follow .pth files in a borrowed directory, so the checkout stays out of reach.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return environment / "bin" / "fraudui"


def test_the_wheel_imports_and_serves_outside_the_checkout(installation, tmp_path, monkeypatch):
    installation.program = [install_wheel(tmp_path)]
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    Path("calls.csv").write_text("account,time,number,duration\n1001,2025-03-03T09:00:00Z,+442079460001,60\n")

    installation("import", "calls.csv")
    installation("user", "add", "ann", "--role", "admin")
    token = installation("token", "ann").stdout.strip()

    port = free_port()
    with installation.serve(port):
        status = json.loads(fetch(port, "/api/v1/status/", Authorization=f"Bearer {token}"))
        assert (status["events"], status["pending"]) == (1, 0)
        sign_in = fetch(port, "/").decode()
        assert 'type="password"' in sign_in
        files = re.findall(r'"(/static/[^"]+)"', sign_in)
        assert any(file.endswith(".css") for file in files)
        assert [file for file in [*files, "/static/plotly/plotly.min.js"] if not fetch(port, file)] == []
