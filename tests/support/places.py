"""Where the checkout, the installed commands and the optional public data are."""

import os
import sys
from pathlib import Path

import pytest

# Taken before any test empties the environment. Package installs need its proxy settings.
ORIGINAL_ENVIRONMENT = dict(os.environ)

REPOSITORY = Path(__file__).resolve().parents[2]
COMMANDS = Path(sys.executable).parent
PUBLIC_DATA = REPOSITORY.parent / "shared" / "data"

needs_public_data = pytest.mark.skipif(
    not PUBLIC_DATA.is_dir(), reason="the public data is not beside this checkout"
)
