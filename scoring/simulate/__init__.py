"""Seeded traffic and attacks for the demo, tests and benchmarks. It knows nothing of the engine."""

from scoring.simulate.run import KINDS, START, simulate
from scoring.simulate.simulation import Simulation

__all__ = ["KINDS", "START", "Simulation", "simulate"]
