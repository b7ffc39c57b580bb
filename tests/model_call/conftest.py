from tests.support.real_cli import real_cli

__all__ = ["real_cli"]
