"""GPS vests: latitude and longitude at times of day, in a file per player or one for the squad."""

from playstate.read.vests.folder import find_beside
from playstate.read.vests.reader import holds_vests, is_vest_folder, read_vests

__all__ = ["find_beside", "holds_vests", "is_vest_folder", "read_vests"]
