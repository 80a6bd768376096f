"""The `plumbline` command of a wheel."""

import os
import sys

from plumbline.command import environment, executable


def main() -> None:
    os.execve(executable(), ["plumbline", *sys.argv[1:]], environment())


if __name__ == "__main__":
    main()
