from tests.users.roles import LEADS

ACCESS = {"system/audit/": LEADS, "api/v1/audit/": LEADS}
