from metaballs_cli.cli import main

main()
