from tests.session.conftest import read

__all__ = ["read"]
