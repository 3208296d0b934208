"""Sends the same traffic to two installs, breaks one of them again and again, and compares them."""
