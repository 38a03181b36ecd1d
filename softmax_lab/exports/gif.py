"""A looping GIF, from frames that the player has drawn."""

import base64
import io

from PIL import Image

from softmax_lab.scene.style import COLOURS, RUN_COLOURS

INKS = "#31333F", "#FAFAFA"  # of the light theme and the dark
END_PAUSE = 1500  # milliseconds before it loops


def looping_gif(frames: list[str], seconds: float) -> bytes:
    """`frames` are base64 PNGs, evenly spaced over the run's playing time."""
    pictures = [
        Image.open(io.BytesIO(base64.b64decode(frame)), formats=["PNG"]).convert("RGB")
        for frame in frames
    ]
    # One palette for all frames, or the colours would flicker.
    samples = pictures[:: max(1, len(pictures) // 3)] + pictures[-1:]
    width, height = pictures[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for i, sample in enumerate(samples):
        sheet.paste(sample, (0, i * height))
    # Lines and type cover few pixels, and would get one muddy colour between them.
    exact = bytes.fromhex("".join(colour[1:] for colour in (*RUN_COLOURS, *COLOURS, *INKS)))
    palette = sheet.reduce(2).quantize(255 - len(exact) // 3)
    palette.putpalette(bytes(palette.getpalette() or []) + exact)
    first, *rest = (p.quantize(palette=palette, dither=Image.Dither.NONE) for p in pictures)

    durations = [round(1000 * seconds / max(1, len(rest)))] * len(rest) + [END_PAUSE]
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()
