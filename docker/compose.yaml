# Karyo on one host. Copy example.env to .env first; docs/deployment.md has the rest.
name: karyo

x-karyo: &karyo
  build:
    context: ..
    dockerfile: docker/Dockerfile
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["data:/data"]
  environment:
    KARYO_URL: ${KARYO_URL:?Copy example.env to .env}
    DATABASE_URL: postgresql://karyo:${POSTGRES_PASSWORD:?Set it in .env}@postgres/karyo
    REDIS_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@redis:6379/0
    KARYO_STORAGE_URL: ${KARYO_STORAGE_URL:-}
    KARYO_SECRET_KEY: ${KARYO_SECRET_KEY:-}
    KARYO_IDLE_MINUTES: ${KARYO_IDLE_MINUTES:-}
    KARYO_WATCH_DIR: /watched

x-worker: &worker
  <<: *karyo
  depends_on:
    web: { condition: service_healthy }

services:
  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      KARYO_URL: ${KARYO_URL}
      KARYO_TLS: ${KARYO_TLS:-internal}
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "./certs:/certs:ro", "proxy:/data"]

  web:
    <<: *karyo
    command: [serve, --host, 0.0.0.0, --no-workers]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 10m # An upgrade migrates the database first.

  interactive:
    <<: *worker
    command: [worker, --queue, interactive]

  bulk:
    <<: *worker
    command: [worker, --queue, bulk]
    volumes: ["data:/data", "${KARYO_WATCHED:-./watched}:/watched:ro"]

  training:
    <<: *worker
    profiles: [cpu]
    command: [worker, --queue, training]

  training-gpu:
    <<: *worker
    profiles: [gpu]
    command: [worker, --queue, training]
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args: { TORCH_INDEX: "https://pypi.org/simple" }
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  postgres:
    image: postgres:17
    restart: unless-stopped
    # By default it logs the values of a statement that fails.
    command: [postgres, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic]
    shm_size: 256mb
    environment:
      POSTGRES_USER: karyo
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=karyo]
      interval: 5s
      start_period: 1m

  redis:
    image: redis:7
    restart: unless-stopped
    # Its messages only wake workers, so nothing is saved.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
  proxy:
