from scoring.simulate.model import Model
from scoring.simulate.payments import records
from scoring.simulate.payments.campaigns import card_testing, compromised_merchant
from scoring.simulate.payments.cards import PERSONAS
from scoring.simulate.payments.honest import honest
from scoring.simulate.payments.thefts import bust_out, slow_drain, stolen_card

ATTACKS = (stolen_card, card_testing, compromised_merchant, bust_out, slow_drain)
PAYMENTS = Model(PERSONAS, honest, ATTACKS, records.settle, records.write)
