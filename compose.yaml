# Two servers on one PostgreSQL, behind HAProxy. Compose reads the password from .env, where
# PUBLISHED_PORT can choose the port too:
#
#     echo POSTGRES_PASSWORD=choose-one >.env
#     docker compose up --build --detach

x-server: &server
  # The first server builds this image for both.
  image: bridge-game
  pull_policy: never
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  ulimits: { nofile: 65536 }
  env_file: deploy/behind-proxy.env
  environment:
    BRIDGE_STORE: postgresql://bridge@database/bridge
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database, and put it in .env}
  depends_on:
    database:
      condition: service_healthy

services:
  server-1:
    <<: *server
    build: .

  server-2: *server

  proxy:
    image: haproxy:2.8-alpine
    restart: unless-stopped
    ports: ["${PUBLISHED_PORT:-8080}:8080"]
    ulimits: { nofile: 65536 }
    volumes: ["./deploy/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    depends_on: [server-1, server-2]

  database:
    image: postgres:15-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: bridge
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database, and put it in .env}
    volumes: ["games:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, bridge]
      interval: 2s
      retries: 30

volumes:
  games:
