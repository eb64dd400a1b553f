"""Draws the ratios of a pixlathe_bench table. Usage: chart.py TITLE OUTPUT.svg < table.md."""

import sys

import matplotlib.pyplot as plt

MET, MISSED = "#2a7f62", "#c8793a"


def main() -> None:
    lines = ([cell.strip() for cell in line.split("|")[1:]] for line in sys.stdin)
    rows = [row for row in lines if len(row) > 7 and row[4].endswith("x") and "3840x2160" in row[0]]
    rows.sort(key=lambda row: float(row[4][:-1]))
    plt.rcParams.update({"svg.fonttype": "none", "font.size": 9})
    figure, axes = plt.subplots(figsize=(8, 1 + 0.22 * len(rows)), layout="constrained")
    bars = axes.barh(
        [row[0].removesuffix(", 3840x2160") for row in rows],
        [float(row[4][:-1]) for row in rows],
        color=[MET if row[7] == "yes" else MISSED for row in rows],
    )
    axes.bar_label(bars, [f" {row[4]}, {row[5]} of copy" for row in rows])
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(title=sys.argv[1], xscale="log", xlabel="ratio to the peer; orange misses its goal")
    axes.margins(x=0.3, y=0.01)
    figure.savefig(sys.argv[2], metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
