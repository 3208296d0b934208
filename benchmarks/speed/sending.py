"""Records through the events API of a running install."""

from datetime import timedelta

from benchmarks.speed import inputs
from benchmarks.speed.client import Client, batches
from benchmarks.speed.installation import Installation

SENDERS = 4


def send_and_wait(installation: Installation, client: Client, bodies: list[bytes], senders: int) -> None:
    client.send_all(bodies, senders)
    installation.wait_until_scored()


def warm_up(installation: Installation, client: Client) -> None:
    """A process loads its kernels and number plans once, which a server that has been up a while has done."""
    calls = inputs.dense_calls(1_000, installation.clock() - timedelta(days=3), f"W{installation.events():x}")
    send_and_wait(installation, client, batches(calls, 50), SENDERS)
