from tests.safety.conftest import loop, project, real

__all__ = ["loop", "project", "real"]
