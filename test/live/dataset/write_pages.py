"""Writes masks of five pages or frames, and records how often Pillow finds each value in them."""

import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence

FOLDER = Path(sys.argv[1])
CHANCE = np.random.default_rng(5)
PAGES = [CHANCE.integers(0, 3 + page, (16 + page, 19), dtype=np.uint8) for page in range(5)]

for kind in (np.uint8, np.uint16, np.int32):
    for compression in ("raw", "tiff_lzw", "tiff_adobe_deflate", "packbits"):
        first, *others = [Image.fromarray(page.astype(kind)) for page in PAGES]
        first.save(
            FOLDER / f"{kind.__name__}-{compression}.tif", save_all=True, append_images=others, compression=compression
        )
first, *others = [Image.fromarray(page[:16]) for page in PAGES]
first.save(FOLDER / "big.tif", save_all=True, append_images=others, big_tiff=True)
first.save(FOLDER / "animated.png", save_all=True, append_images=others)

COUNTS = {
    path.name: Counter(
        value for page in ImageSequence.Iterator(Image.open(path)) for value in np.array(page).ravel().tolist()
    )
    for path in FOLDER.glob("*.tif")
}
(FOLDER / "expected.json").write_text(json.dumps({"counts": COUNTS}))
