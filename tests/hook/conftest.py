from tests.safety.conftest import real

__all__ = ["real"]
