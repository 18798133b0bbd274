"""Times one Python expression for script_peers.hpp: python3 peer.py DIRECTORY ROUNDS"""

import os
import sys
import time
from pathlib import Path

import numpy as np

os.chdir(sys.argv[1])
rows, *columns = Path("columns.txt").read_text().splitlines()
with open("numbers.bin", "rb") as numbers:
    d = {
        name: np.fromfile(numbers, np.int32 if kind == "factor" else np.float64, int(rows))
        for name, kind in map(str.split, columns)
    }

scope = {"d": d, "np": np}
exec(Path("setup.txt").read_text(), scope)
job = compile(Path("job.txt").read_text(), "job.txt", "eval")
best = float("inf")
for _ in range(int(sys.argv[2])):
    start = time.perf_counter()
    answer = eval(job, scope)
    best = min(best, time.perf_counter() - start)
Path("result.txt").write_text(f"{best:.17g}\n{answer:.17g}\n")
