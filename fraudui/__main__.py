from fraudui.cli import main

main()
