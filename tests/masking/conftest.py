from tests.transcript.conftest import read

__all__ = ["read"]
