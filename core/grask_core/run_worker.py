"""The script that the hook runs under `python -I`, where nothing is on the import path."""

import os
import sys

if __name__ == "__main__":
    # Appended, so that nothing installed beside this package can shadow the standard library.
    sys.path.append(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    from grask_core.capture.worker import main

    main(note_path=sys.argv[1], transcript_fd=int(sys.argv[2]))
