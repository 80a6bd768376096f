"""Installs conda-forge's Python in the folder that is given. Debian 12's own is too old for GT4Py."""

import asyncio
import os
import sys

import rattler


async def main(folder: str) -> None:
    found = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], ["python 3.13.*,!=3.13.10"], virtual_packages=found)
    await rattler.install(records, folder, show_progress=False)


asyncio.run(main(sys.argv[1]))
os._exit(0)  # Rattler's threads can crash the interpreter while it shuts down.
