"""One module a kind of file. Each `read` gives text columns, then LINE and DAMAGE."""
