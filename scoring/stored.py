"""The format numbers of what the engine stores."""


class OtherFormat(Exception):
    """Its message names no customer's data."""


def check_format(what: str, stored: int, readable: int) -> None:
    if stored != readable:
        advice = "Upgrade fraudui" if stored > readable else "Run the release that wrote them, or restore a backup"
        raise OtherFormat(f"The stored {what} have format {stored}, and this release reads {readable}. {advice}.")
