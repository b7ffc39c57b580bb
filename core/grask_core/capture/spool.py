from grask_core.capture.finding import located

__all__ = ["located"]
