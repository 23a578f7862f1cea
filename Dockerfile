FROM python:3.12-slim

WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY src src
RUN python -m venv venv
RUN venv/bin/pip install --no-cache-dir --constraint constraints.txt ".[server,postgres,documents]"

# The service compiles its kernels at its first start, for the processor that it finds.
RUN install -d -o nobody /data
ENV PATH=/src/venv/bin:$PATH NUMBA_CACHE_DIR=/data/kernels XDG_DATA_HOME=/data
USER nobody
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=5m \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["paraph", "serve", "--host", "0.0.0.0"]
