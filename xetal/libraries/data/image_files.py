"""Data's exports for images, through Pillow."""

import io
import warnings
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.runtime.extras import require_extra
from xetal.language.runtime.files import find_data, replacing, reporting
from xetal.language.values.arrays import (
    FLOAT,
    Array,
    Value,
    checked_shape,
    describe_shape,
    shape_of,
    to_text,
)
from xetal.libraries.data.exports import export
from xetal.libraries.data.npy import naming

_WHITES = {"I": 65535, "F": 1}  # of the greys with more than 8 bits, by the start of Pillow's mode


@export("r_eadImage", "Char -> Float")
def read_image(path: Value) -> Array:
    """An image, upright and from 0 to 1: height by width if grey, else 3 by height by width.

    >> _ := (1 2 r_eshape 0.2 1) d:w_riteImage "i.png"; d:r_eadImage "i.png"
    0.2 1.0
    """
    require_extra("plot", "reading an image", "PIL")
    from PIL import Image, UnidentifiedImageError

    found = find_data(to_text(path))
    with reporting("read", found), open(found, "rb") as file, naming(str(found)):
        try:
            with warnings.catch_warnings(action="ignore"):  # of large images and of odd metadata
                return _pixels(file)
        except (XetalError, MemoryError):
            raise
        except Image.DecompressionBombError:
            most = 2 * (Image.MAX_IMAGE_PIXELS or 0)
            raise XetalError("too-large", f"it is past the limit of {most} pixels") from None
        except UnidentifiedImageError:
            raise XetalError("bad-data", "it is not an image, or is damaged") from None
        except Exception as failure:  # Pillow's decoders share no narrower class
            raise XetalError("bad-data", f"it is damaged or cut short: {failure}") from None


def _pixels(file: BinaryIO) -> Array:
    from PIL import Image, ImageOps

    Image.init()
    # An EPS file is a program, which Pillow would run.
    image: Any = Image.open(file, formats=[kind for kind in Image.ID if kind != "EPS"])
    is_grey = image.mode[0] in "1LIF" and image.mode != "LAB"
    checked_shape((image.height, image.width) if is_grey else (3, image.height, image.width))
    image = ImageOps.exif_transpose(image)
    if white := _WHITES.get(image.mode[0]):
        greys = np.asarray(image, FLOAT) / white
        if not ((greys >= 0) & (greys <= 1)).all():
            raise XetalError("bad-data", f"its greys are not all from 0 to {white}")
        return greys
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    levels = np.asarray(image.convert("L" if is_grey else "RGB"))
    return np.divide(levels if is_grey else levels.transpose(2, 0, 1), 255.0, order="C")


@export("w_riteImage", "Float -> Char -> Int")
def write_image(x: Value, path: Value) -> int:
    """Write such an array as an image of 256 levels, in the format that the path names.

    >> (3 2 4 r_eshape 0.5) d:w_riteImage "i.png"
    24
    """
    require_extra("plot", "writing an image", "PIL")
    from PIL import Image

    shape, target = shape_of(x), Path(to_text(path))
    if len(shape) < 2 or shape[:-2] not in ((), (3,)) or 0 in shape:
        wanted = "shape height width, or 3 height width, with at least one pixel"
        message = f"`w_riteImage` needs {wanted}, not {describe_shape(shape)}"
        raise XetalError("shape-mismatch", message)
    levels = np.rint(255 * x)
    if not (fits := (levels >= 0) & (levels <= 255)).all():
        message = f"`w_riteImage` needs items from 0 to 1, not {x[~fits][0]}"
        raise XetalError("domain", message, hint="scale them, or cut them with `0 m_ax 1 m_in x`")
    if (kind := Image.registered_extensions().get(target.suffix.lower())) not in Image.SAVE:
        raise XetalError("domain", f"{target} is not named as an image, such as a `.png` file")
    image = Image.fromarray((levels.transpose(1, 2, 0) if x.ndim == 3 else levels).astype(np.uint8))
    with replacing(target) as file:
        # Given the file itself, Pillow would write behind its back, and miss a write cut short.
        image.save(encoded := io.BytesIO(), kind)
        file.write(encoded.getbuffer())
    return int(x.size)
