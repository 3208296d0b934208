"""Why an alert did not arrive. A library's own message may quote the address, so it is only ever matched."""

import re

CAUSES = {
    r"connection refused": "The connection was refused.",
    r"timed? ?out": "It did not answer in time.",
    r"name or service|name resolution|nodename nor servname|failed to resolve": "Its host name was not found.",
    r"certificate.verify": "Its certificate is not trusted.",
    r"\[ssl|starttls": "An encrypted connection could not be set up.",
    r"\(53[045],|smtp auth": "It refused the user name or password.",
    r"\(55\d,": "It refused the sender or a recipient.",
}


class NotDelivered(Exception):
    def __init__(self, cause: str, target_is_down: bool = True) -> None:
        super().__init__(cause)
        self.target_is_down = target_is_down


def cause_in(message: str) -> str:
    if status := re.search(r"error=([1-5]\d\d)\b", message):
        return answered(int(status[1]))
    known = (cause for pattern, cause in CAUSES.items() if re.search(pattern, message, re.IGNORECASE))
    return next(known, "It could not be reached, or refused the message.")


def answered(status: int) -> str:
    return f"It answered HTTP {status}." + (" Redirects are not followed." if 300 <= status < 400 else "")
