FROM python:3.11-slim-bookworm

# llama.cpp needs libgomp, and repositories need git.
RUN apt-get update \
    && apt-get install -y --no-install-recommends git libgomp1 \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/wellread
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY src ./src
RUN pip install --no-cache-dir -c constraints.txt '.[cluster,postgres]'

RUN useradd --uid 10001 --create-home wellread \
    && install -d -o wellread -g wellread /data
USER 10001
WORKDIR /data
ENV WELLREAD_HOME=/data/home WELLREAD_CACHE=/data/cache HF_HOME=/data/hub
VOLUME /data

EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["wellread"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000", "--log", "-"]
