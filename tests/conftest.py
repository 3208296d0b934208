import os
import shutil
import tempfile

import django
from django.conf import settings

# Before the settings load: each run has a home and a broker of its own, and only DATABASE_URL is taken from outside.
for name in [name for name in os.environ if name.startswith("FRAUDUI_")]:
    if name not in {"FRAUDUI_CACHE", "FRAUDUI_CHROMIUM", "FRAUDUI_CONDA_CHANNEL", "FRAUDUI_SERVERS"}:
        del os.environ[name]
os.environ.pop("BROKER_URL", None)
HOME = os.environ["FRAUDUI_HOME"] = tempfile.mkdtemp(prefix="fraudui-test-")
os.environ["DJANGO_SETTINGS_MODULE"] = "fraudui.settings"
django.setup()
# Left set, it would have pytest-django load the settings in parallel workers before they have a home of their own.
del os.environ["DJANGO_SETTINGS_MODULE"]
assert settings.HOME.samefile(HOME)

pytest_plugins = [
    "tests.support.browser",
    "tests.support.command_line",
    "tests.support.database",
    "tests.support.installation",
    "tests.support.worker",
]


def pytest_unconfigure() -> None:
    shutil.rmtree(HOME)
