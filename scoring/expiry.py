"""A call whose closing record never comes."""

from datetime import timedelta

EXPIRED = "expired"
EXPIRY = timedelta(hours=6)
"""An active call reads as expired once its stream has moved this far past the call's last record.

It is never stored so: the closing record may only be late. Its totals stay at the last that were reported.
"""
