# wellread with PostgreSQL and Ollama. docs/deployment.md has the steps.
name: wellread

services:
  wellread:
    build: .
    environment:
      WELLREAD_DB: postgresql://wellread@postgres:5432/wellread
      PGPASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}
      WELLREAD_MODEL: ollama:${CHAT_MODEL:-qwen3:1.7b}
      OLLAMA_HOST: ollama
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy
      pull:
        condition: service_completed_successfully
    init: true
    restart: unless-stopped

  postgres:
    image: pgvector/pgvector:0.8.1-pg18
    environment:
      POSTGRES_USER: wellread
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}
    command: [postgres, -c, shared_buffers=1GB, -c, maintenance_work_mem=1GB]
    shm_size: 2gb # a parallel build of the HNSW index keeps its graph there
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, wellread]
      interval: 5s
      retries: 24
    restart: unless-stopped

  ollama:
    image: ollama/ollama:0.24.0
    volumes:
      - ollama:/root/.ollama
    healthcheck:
      test: [CMD, ollama, list]
      interval: 5s
      retries: 24
    restart: unless-stopped

  pull:
    image: ollama/ollama:0.24.0
    environment:
      OLLAMA_HOST: ollama
      CHAT_MODEL: ${CHAT_MODEL:-qwen3:1.7b}
    entrypoint: [sh, -c, 'ollama show "$$CHAT_MODEL" || ollama pull "$$CHAT_MODEL"']
    depends_on:
      ollama:
        condition: service_healthy

volumes:
  data:
  ollama:
  postgres:
