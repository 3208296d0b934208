from scoring.simulate.logins import records
from scoring.simulate.logins.campaigns import credential_stuffing, password_spraying
from scoring.simulate.logins.honest import honest
from scoring.simulate.logins.takeovers import brute_force, slow_guessing, stolen_password
from scoring.simulate.logins.users import PERSONAS
from scoring.simulate.model import Model

ATTACKS = (credential_stuffing, password_spraying, brute_force, slow_guessing, stolen_password)
LOGINS = Model(PERSONAS, honest, ATTACKS, records.settle, records.write)
