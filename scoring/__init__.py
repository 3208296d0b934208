"""Reads, reconciles and scores records. Arrow tables and arrays go in and out; there is no database here."""
