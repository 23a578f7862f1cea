"""The HTTP service and its signing page. It needs the extra `server`."""

from paraph.errors import import_extra

for _module in ("fastapi_offline", "prometheus_client", "python_multipart", "uvicorn"):
    import_extra(_module, "server", "the service")

from paraph.service.app import create_app  # noqa: E402

__all__ = ["create_app"]
