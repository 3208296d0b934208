from tests.users.roles import LEADS

ACCESS = {"system/status/": LEADS, "system/status/retry/": LEADS}
