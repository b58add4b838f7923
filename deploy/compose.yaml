# Run ./make-secrets.sh and ./make-certificates.sh first. See docs/deployment.md.
name: zaxy

services:
  zaxy:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      ZAXY_ENV: production
      ZAXY_DOMAIN: team
      EVENTLOOM_URL_FILE: /run/secrets/database_url
      PROJECTION_BACKEND: pggraph
      PGGRAPH_DSN_FILE: /run/secrets/database_url
      ZAXY_PG_SSL: require
      ZAXY_PG_CA: /run/secrets/ca_certificate
      MCP_REMOTE_AUTH_TOKEN_FILE: /run/secrets/shared_token
      MCP_ADMIN_TOKEN_FILE: /run/secrets/admin_token
      MCP_TLS_CERT_FILE: /run/secrets/zaxy_certificate
      MCP_TLS_KEY_FILE: /run/secrets/zaxy_key
      MCP_ALLOWED_HOSTS: ${ZAXY_HOST:-localhost}
    secrets: [database_url, ca_certificate, shared_token, admin_token, zaxy_certificate, zaxy_key]
    ports: ['${ZAXY_PORT:-8443}:8080']
    volumes: ['index:/data']
    depends_on:
      postgres:
        condition: service_healthy
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true']
    restart: unless-stopped

  postgres:
    image: pgvector/pgvector:pg17
    environment:
      POSTGRES_USER: zaxy
      POSTGRES_DB: zaxy
      POSTGRES_PASSWORD_FILE: /run/secrets/database_password
    secrets: [database_password, postgres_certificate, postgres_key]
    # PostgreSQL refuses a key that others can read, so it gets a copy of its own.
    entrypoint:
      - sh
      - -c
      - >-
        install -o postgres -m 600 /run/secrets/postgres_key /run/postgres.key &&
        exec docker-entrypoint.sh postgres -c ssl=on
        -c ssl_cert_file=/run/secrets/postgres_certificate -c ssl_key_file=/run/postgres.key
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=zaxy]
      interval: 5s
      retries: 12
    volumes: ['database:/var/lib/postgresql/data']
    restart: unless-stopped

volumes:
  index:
  database:

secrets:
  admin_token: { file: secrets/admin_token }
  shared_token: { file: secrets/shared_token }
  database_password: { file: secrets/database_password }
  database_url: { file: secrets/database_url }
  ca_certificate: { file: secrets/ca.crt }
  zaxy_certificate: { file: secrets/zaxy.crt }
  zaxy_key: { file: secrets/zaxy.key }
  postgres_certificate: { file: secrets/postgres.crt }
  postgres_key: { file: secrets/postgres.key }
