"""Where the double-click app starts."""

import multiprocessing

if __name__ == "__main__":
    # Worker processes are this same program, started again with arguments that only this call understands.
    multiprocessing.freeze_support()

    from symgui.cli.main import main

    main()
