from playstate.cli import main

main()
