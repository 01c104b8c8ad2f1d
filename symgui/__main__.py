"""`python -m symgui` is the `symgui` command."""

from symgui.cli.main import main

if __name__ == "__main__":
    main()
