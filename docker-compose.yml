# The three secrets have no defaults. docs/install.md shows how to put them in .env.
name: fraudui

x-fraudui: &fraudui
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgresql://fraudui:${POSTGRES_PASSWORD:?set it in .env}@postgres/fraudui
    BROKER_URL: redis://:${VALKEY_PASSWORD:?set it in .env}@valkey/0
    FRAUDUI_SECRET_KEY: ${FRAUDUI_SECRET_KEY:?set it in .env}
  # Any other setting.
  env_file:
    - path: .env
      required: false
  depends_on:
    postgres:
      condition: service_healthy
    valkey:
      condition: service_started

services:
  web:
    <<: *fraudui
    command: [web, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${FRAUDUI_PUBLISH:-127.0.0.1:8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health/')"]
      start_period: 60s

  worker:
    <<: *fraudui
    command: [worker, --queue, default]

  slow-worker:
    <<: *fraudui
    command: [worker, --queue, slow, --processes, "1"]

  scheduler:
    <<: *fraudui
    command: [scheduler]

  postgres:
    image: postgres:18
    restart: unless-stopped
    command: >-
      postgres -c max_connections=200 -c shared_buffers=1GB -c work_mem=32MB -c max_wal_size=4GB
      -c max_locks_per_transaction=256 -c random_page_cost=1.1 -c jit=off
      -c log_min_error_statement=panic -c log_error_verbosity=terse
    shm_size: 1gb
    environment:
      POSTGRES_USER: fraudui
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, since the image's first-run set-up answers on its socket before it is done.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, fraudui]
      interval: 2s
      retries: 60

  valkey:
    image: valkey/valkey:9
    restart: unless-stopped
    command: [valkey-server, --save, "", --requirepass, "${VALKEY_PASSWORD:?set it in .env}"]

volumes:
  postgres:
