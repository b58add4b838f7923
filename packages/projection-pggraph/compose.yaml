# A server for development, started by `zaxy init --infra start`. Its password is no secret, so it
# listens on this machine only.
name: zaxy

services:
  postgres:
    image: pgvector/pgvector:pg17
    environment:
      POSTGRES_DB: zaxy
      POSTGRES_PASSWORD: postgres
    ports:
      - '127.0.0.1:5432:5432'
    volumes:
      - postgres:/var/lib/postgresql/data
    restart: unless-stopped
    healthcheck:
      # Over TCP, since the server that only sets the database up listens on a socket.
      test: ['CMD', 'pg_isready', '-h', '127.0.0.1', '-U', 'postgres', '-d', 'zaxy']
      interval: 2s
      retries: 30

volumes:
  postgres:
