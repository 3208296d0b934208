from scoring.simulate.calls.attacks.bulk import hacked_dialler, robocalls, sim_box
from scoring.simulate.calls.attacks.lures import call_forwarding, one_ring
from scoring.simulate.calls.attacks.revenue_share import pbx_hack, probing, slow_irsf, traffic_pumping
from scoring.simulate.calls.attacks.subscription import subscription_fraud

ATTACKS = (
    pbx_hack,
    slow_irsf,
    probing,
    call_forwarding,
    traffic_pumping,
    robocalls,
    hacked_dialler,
    subscription_fraud,
    sim_box,
    one_ring,
)
