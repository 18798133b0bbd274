"""Joins the rows of both builds into results.md, and draws speed.svg: report.py DIRECTORY"""

import math
import pathlib
import sys
from xml.sax.saxutils import escape

# The chart's rows: the start of a workload, the start of its peer, and a shorter label.
CHARTED = [
    ("lm, 1000000 x 20", "Eigen LLT", "Fit 1,000,000 x 20"),
    ("lm, 1000000 x 20", "mlpack", ""),
    ("lm, 1000000 x 20", "LAPACK", ""),
    ("lm, 1000000 x 20", "R lm", ""),
    ("lm, 50000 x 500", "Eigen LLT", "Fit 50,000 x 500"),
    ("lm, 50000 x 500", "R lm", ""),
    ("ols, 100 x 4 fixed", "Eigen", "Fit 100 x 4 in a loop"),
    ("lm from formula text", "R", "Formula to p-values, 100 x 3"),
    ("1000000 rows, 5 numbers, factors of 1000 ", "fixest", "Factors of 1,000 and 50 levels"),
    ("clustered errors", "fixest", "Clustered errors"),
    ("read_csv", "fread", "Read a 200 MB CSV file"),
]


def read_rows(path):
    """Maps (workload, peer) to (peer's time, mlr's time, ratio, target)."""
    lines = path.read_text().splitlines() if path.exists() else []
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
    return {tuple(row[:2]): row[2:] for row in rows}


def format_table(plain, native):
    lines = [
        "| Workload | Peer | Peer, -O2 | mlr, -O2 | Ratio, -O2 | Ratio, native | Target |",
        "|---|---|--:|--:|--:|--:|--:|",
    ]
    for key, (peer_time, own_time, ratio, target) in plain.items():
        _, _, native_ratio, native_target = native.get(key, [""] * 4)
        marked = [
            f"**{value}**" if "short" in target_text else value
            for value, target_text in ((ratio, target), (native_ratio, native_target))
        ]
        cells = [*key, peer_time, own_time, *marked, target.replace(" (short)", "")]
        lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines) + "\n"


def draw_chart(plain, native):
    left, decade, top, pitch = 390, 150, 64, 30
    rows = []
    for workload, peer, label in CHARTED:
        keys = [key for key in plain if key[0].startswith(workload) and key[1].startswith(peer)]
        rows += [(label, key[1], [float(b[key][2]) for b in (plain, native) if key in b]) for key in keys[:1]]
    highest = max([200] + [ratio for _, _, ratios in rows for ratio in ratios])
    width, bottom = left + decade * math.log10(highest) + 40, top + pitch * len(rows)

    def text(x, y, words, style=""):
        return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{bottom + 30}" '
        'font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#222">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(12, 26, "How many times faster mlr is", 'font-size="16" font-weight="bold"'),
    ]
    colours = ("#0072b2", "#e69f00")
    for i, name in enumerate(("both at -O2", "both at -O3 -march=native")[: 2 if native else 1]):
        parts.append(f'<rect x="{left + 110 * i}" y="35" width="11" height="11" fill="{colours[i]}"/>')
        parts.append(text(left + 110 * i + 16, 45, name))
    for tick in (1, 2, 5, 10, 20, 50, 100, 200):
        x = left + decade * math.log10(tick)
        parts.append(f'<path d="M{x:.0f} {top - 6}V{bottom}" stroke="{"#222" if tick == 1 else "#ddd"}"/>')
        parts.append(text(x, bottom + 17, f"{tick}×", 'text-anchor="middle"'))
    for row, (label, peer, ratios) in enumerate(rows):
        y = top + pitch * row
        parts += [text(12, y + 16, label, 'font-weight="bold"'), text(left - 10, y + 16, peer, 'text-anchor="end"')]
        for i, ratio in enumerate(ratios):
            end = left + decade * math.log10(ratio)
            parts.append(
                f'<rect x="{min(left, end):.1f}" y="{y + 12 * i}" width="{abs(end - left):.1f}" '
                f'height="11" fill="{colours[i]}"/>'
            )
            parts.append(text(max(left, end) + 4, y + 12 * i + 10, f"{ratio:.{1 if ratio < 10 else 0}f}", 'font-size="11"'))
    return "\n".join(parts) + "\n</svg>\n"


directory = pathlib.Path(sys.argv[1])
builds = [read_rows(directory / name) for name in ("plain.md", "native.md")]
(directory / "results.md").write_text(format_table(*builds))
(directory / "speed.svg").write_text(draw_chart(*builds))
