from hotstove.cli.main import main

main()
