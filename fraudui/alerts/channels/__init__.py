"""The two ways out. Each has `service_of(address)`, and `send(target, deliveries)`, which raises NotDelivered."""

import logging

from fraudui.alerts.channels import people, webhook

CHANNELS = {"people": people, "webhook": webhook}

# Both libraries quote addresses in their warnings.
for _name in ("apprise", "urllib3"):
    logging.getLogger(_name).propagate = False
