"""Old names for what is now in `folders` and `storage.exclusions`."""

from grask_core.folders import Folders
from grask_core.storage.exclusions import Excluded

__all__ = ["Excluded", "Folders"]
