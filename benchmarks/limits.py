"""Input at ten times the usual size, and past each limit, through the command line."""

import tempfile
import zipfile
from pathlib import Path

import numpy as np
from commands import command
from PIL import Image
from samples import pens, scans
from timing import heading

import paraph
from paraph.simulation.devices import resampled

_MIB = 2**20
PAST = {
    "100 MiB of anything": lambda: b"1" * 100 * _MIB,
    "40 MiB of text": lambda: b"1 2 3\n" * (40 * _MIB // 6),
    "a table of 390,000 rows": lambda: b"x,y\n" + (b"1.5," + b"2" * 70 + b"\n") * 390_000,
    "two points a year apart": lambda: b"x,y,t_s\n0,0,0\n1,1,31536000\n",
    "JSON of 250,000 points": lambda: b"[[" + b'{"x":1,"y":2,"time":3},' * 250_000 + b"{}]]",
    "JSON of a million values": lambda: (
        b'{"format":"paraph","version":1,"y":[],"x":[' + b"1.5," * 10**6 + b"1]}"
    ),
    "JSON nested 100,000 deep": lambda: b"[" * 100_000,
    "InkML of 5 million points": lambda: b"<ink><trace>" + b"1 2," * 5 * 10**6 + b"</trace></ink>",
    "InkML of 5 million tags": lambda: b"<ink>" + b"<a/>" * 5 * 10**6,
    "base30 of 15 million points": lambda: b"_".join([b"1" * 15 * 10**6] * 2),
    "a SigString of 3 million points": lambda: (
        (b"3000000\r\n1\r\n" + b"1 2\r\n" * 3 * 10**6).hex().encode()
    ),
}


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        heading("Ten times the usual size: compare, with five references")
        for factor in (1, 10, 100):
            files = [folder / f"{n}.csv" for n in range(6)]
            for file, signature in zip(files, pens("usual"), strict=False):
                slow = paraph.Trajectory(
                    **vars(signature) | {"t": np.sort(signature.t - signature.t[0]) * factor}
                )
                paraph.convert(dense := resampled(slow, 100), file)
            command(f"CSV of about {len(dense):,} points", "compare", *files)
        for factor in (1, 3.2, 10):
            files = [folder / f"{n}.jpg" for n in range(6)]
            for file, scan in zip(files, scans(300), strict=False):
                size = np.multiply(scan.pixels.shape[::-1], factor).astype(int)
                Image.fromarray(scan.pixels).resize(tuple(size)).save(file)
            command(f"JPEG of about {size.prod() / 1e6:.1f} million pixels", "compare", *files)

        heading("Refusals: compare")
        file = folder / "query"
        for label, content in PAST.items():
            file.write_bytes(content())
            command(label, "compare", file, file, fails=True)
        Image.new("1", (9000, 9000)).save(file, "PNG")
        command("a PNG of 81 million pixels", "compare", file, file, fails=True)
        command("201 references", "compare", *files[:1] * 202, fails=True)
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("a/genuine/1.json", "")
            archive.infolist()[0].file_size = 5 * 2**30
        command("a zip that declares 5 GiB", "evaluate", file, fails=True)
