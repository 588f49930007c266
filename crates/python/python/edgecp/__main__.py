"""The `edgecp` command."""

import signal
import sys

from ._native import run_command


def main() -> int:
    """Runs the command on this process's arguments, and returns its exit status."""
    # Python's own handler would wait until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["edgecp", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
