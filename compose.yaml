# Two servers on one PostgreSQL, behind HAProxy:
#
#     POSTGRES_PASSWORD=... docker compose up --build

x-server: &server
  build: .
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  ulimits: { nofile: 65536 }
  env_file: deploy/behind-proxy.env
  environment:
    BRIDGE_STORE: postgresql://bridge@database/bridge
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
  depends_on:
    database:
      condition: service_healthy

services:
  server-1: *server
  server-2: *server

  proxy:
    image: haproxy:2.8-alpine
    restart: unless-stopped
    ports: ["8080:8080"]
    ulimits: { nofile: 65536 }
    volumes: ["./deploy/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    depends_on: [server-1, server-2]

  database:
    image: postgres:15-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: bridge
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes: ["games:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, bridge]
      interval: 2s
      retries: 30

volumes:
  games:
