#!/usr/bin/env python3
from fraudui.cli import main

if __name__ == "__main__":
    main()
