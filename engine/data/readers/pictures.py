"""Pictures from a folder of images, a folder of IDX files, one image or an npz file.

Pillow loads on first use.
"""

import math
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...basics import Array, Extent, Progress, Refusal, counted, unwatched
from ..pictures import PICTURE, picture_table
from ..splits import Part
from ..table import Column, Table
from . import packed
from .folders import IMAGE_SUFFIXES, ImageFile, image_files, left_out, natural, printable
from .idx import NAME as IDX_NAME
from .idx import idx_files, read_idx
from .limits import MOST_COLUMNS, check_size
from .options import Reading
from .picture_limits import check_pictures

CLASS = "class"
# Larger pictures shrink to this side: few networks that train on a processor gain from more.
USUAL_SIDE, SIDE_FOR_MANY, MANY = 64, 32, 20_000


@dataclass(frozen=True)
class Fit:
    """What pictures are brought to. What is not given follows from the pictures."""

    longest: int = 0
    size: Extent = ()
    channels: int = 0

    def size_for(self, usual: Extent, count: int) -> Extent:
        from .images import scaled

        if self.size or (not self.longest and max(usual) <= USUAL_SIDE):
            return self.size or usual
        return scaled(usual, self.longest or (USUAL_SIDE if count <= MANY else SIDE_FOR_MANY))


OWN_FIT = Fit()


def names_pictures(path: Path) -> bool:
    """Whether it can be read only as pictures. Most npz files of pictures can be tables too."""
    if path.is_dir() or path.suffix.lower() in IMAGE_SUFFIXES or IDX_NAME.fullmatch(path.name):
        return True
    shape = _npz_shape(path)
    return len(shape) > 2 and math.prod(shape[1:]) >= MOST_COLUMNS


def read_pictures(
    path: Path, fit: Fit = OWN_FIT, progress: Progress = unwatched, every_file: bool = False
) -> Reading:
    """Images that lie outside the classes' folders are kept only for `every_file`."""
    progress(0)
    if not path.exists():
        raise Refusal(f"There is no file or folder “{path}”.")
    try:
        if path.suffix.lower() in IMAGE_SUFFIXES and path.is_file():
            return _images([ImageFile(path, printable(path.name))], [], fit, progress)
        if path.is_dir() or IDX_NAME.fullmatch(path.name):
            folder = path if path.is_dir() else path.parent
            return _folder(folder.resolve(), fit, progress, every_file)
        return _fitted(_npz(path, progress), fit)
    except OSError as error:
        raise Refusal(f"“{path.name}” cannot be read: {error.strerror or error}.") from error


def _folder(folder: Path, fit: Fit, progress: Progress, every_file: bool) -> Reading:
    if idx := idx_files(folder):
        return _fitted(read_idx(idx, CLASS, progress), fit)
    files, notes = image_files(folder, progress)
    if not files:
        found = f"“{folder.name}” is a folder with neither images nor IDX files."
        raise Refusal(" ".join([found, *notes]))
    if not every_file:
        by_class = any(file.label for file in files)
        placed = [file.label if by_class else file.part != Part.UNUSED for file in files]
        astray = [file.name for file, has in zip(files, placed, strict=True) if not has]
        notes += left_out(astray, "in no class's folder")
        files = [file for file, has in zip(files, placed, strict=True) if has]
    return _images(files, notes, fit, progress)


def _images(files: list[ImageFile], notes: list[str], fit: Fit, progress: Progress) -> Reading:
    from .images import UNREADABLE, read_image, usual_size, with_channels

    usual = usual_size([file.path for file in files])
    size = fit.size_for(usual, len(files))
    check_pictures(len(files), (3, *size), "The folder")
    pictures, read, failed = np.empty((len(files), 3, *size), np.uint8), list[ImageFile](), []
    for done, file in enumerate(files):
        progress(done / len(files))
        try:
            pictures[len(read)] = read_image(file.path, size)
            read.append(file)
        except UNREADABLE:
            failed.append(file.name)
    if not read:
        others = ", and so are the others" * (len(failed) > 1)
        raise Refusal(f"“{failed[0]}” is damaged, too large or not an image{others}.")
    pictures = pictures[: len(read)]
    grey = all((picture == picture[0]).all() for picture in pictures)
    pictures = with_channels(pictures, fit.channels or (1 if grey else 3))
    table = picture_table(pictures, _classes(read), _parts(read), [file.name for file in read])
    notes = [*notes, *left_out(failed, "damaged or too large"), *_on_size(usual, size)]
    return Reading(table, tuple(notes))


def _parts(files: list[ImageFile]) -> Array | None:
    """Without any for training, the pictures of the other parts are simply the data."""
    parts = np.array([Part.TRAIN if file.part == Part.UNUSED else file.part for file in files])
    return parts if Part.TRAIN in parts else None


def _classes(files: list[ImageFile]) -> Column | None:
    labels = sorted({file.label for file in files if file.label}, key=natural)
    places = {label: place for place, label in enumerate(labels)}
    values = np.array([places.get(file.label, np.nan) for file in files], float)
    return Column(CLASS, "category", values, tuple(labels)) if labels else None


def _on_size(usual: Extent, size: Extent) -> list[str]:
    note = "Pictures of typically {} × {} pixels were brought to {} × {}."
    return [] if usual == size else [note.format(*usual, *size)]


def _fitted(table: Table, fit: Fit) -> Reading:
    from .images import resized, with_channels

    pictures = table[PICTURE].values
    size = fit.size_for(usual := pictures.shape[2:], table.rows)
    channels = fit.channels or pictures.shape[1]
    check_pictures(table.rows, (channels, *size), "The data")
    column = Column(PICTURE, "picture", with_channels(resized(pictures, size), channels))
    return Reading(table.with_columns(column), tuple(_on_size(usual, size)))


def _npz_names(archive: zipfile.ZipFile) -> dict[str, str]:
    return {name.lower(): name for name in archive.namelist()}


def _npz_shape(path: Path) -> Extent:
    """That of X, without unpacking it. Empty if there is none."""
    with suppress(OSError, *packed.DAMAGE), zipfile.ZipFile(path) as archive:
        return packed.header(archive, _npz_names(archive)["x.npy"])[0]
    return ()


def _npz(path: Path, progress: Progress) -> Table:
    from .images import from_array

    if len(shape := _npz_shape(path)) < 3:
        raise Refusal(
            f"“{path.name}” holds no pictures. Give an image, a folder of images or of IDX files, "
            "or an npz file whose “X” is (rows, height, width), with or without channels."
        )
    check_pictures(shape[0], shape[1:], f"“{path.name}”")
    try:
        with zipfile.ZipFile(path) as archive:
            check_size(sum(member.file_size for member in archive.infolist()))
            names = _npz_names(archive)
            x = packed.array(archive, names["x.npy"], progress)
            y = packed.array(archive, names["y.npy"]) if "y.npy" in names else None
    except Refusal:
        raise
    except packed.DAMAGE as error:
        raise Refusal(f"“{path.name}” is damaged, or holds Python objects.") from error
    classes = None if y is None else _npz_classes(y, shape[0])
    return picture_table(from_array(x), classes)


def _npz_classes(y: Array, rows: int) -> Column:
    if y.shape not in ((rows,), (rows, 1)) or y.dtype.kind not in "fiubU" or (y != y).any():
        raise Refusal(f"“y” must give one class for each of {counted(rows, 'picture')}.")
    if y.dtype.kind != "U":
        return Column(CLASS, "number", y.ravel().astype(float)).as_category()
    labels, places = np.unique(y.ravel(), return_inverse=True)
    return Column(CLASS, "category", places.astype(float), tuple(labels.tolist()))
