"""`python -m mixlda_ui` is the `mixlda` command."""

from mixlda_ui.cli import main

if __name__ == "__main__":
    main()
