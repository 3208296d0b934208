from scoring.simulate.calls import records
from scoring.simulate.calls.attacks import ATTACKS
from scoring.simulate.calls.honest import honest
from scoring.simulate.calls.lines import PERSONAS
from scoring.simulate.model import Model

CALLS = Model(PERSONAS, honest, ATTACKS, records.settle, records.write, records.with_running_totals)
