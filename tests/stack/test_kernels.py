from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command

from fraudui.stack.kernels import ensure_compiled
from scoring import compiled


def test_of_several_first_users_one_compiles_and_later_ones_say_nothing(tmp_path, monkeypatch, capfd):
    # Only the record of having compiled moves. The compiling process finds the real cache, and is quick.
    monkeypatch.setattr(compiled, "CACHE_DIRECTORY", str(tmp_path))
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: ensure_compiled(), range(3)))
    assert capfd.readouterr().err.count("Compiling") == 1

    call_command("compile")
    assert capfd.readouterr().err == ""


def test_a_cache_that_cannot_be_written_is_named(monkeypatch):
    monkeypatch.setattr(compiled, "CACHE_DIRECTORY", f"{__file__}/cache")

    with pytest.raises(CommandError, match="FRAUDUI_CACHE"):
        ensure_compiled()
