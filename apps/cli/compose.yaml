# Servers for development, started by `zaxy init --infra start`. Their passwords are no secret, so
# they listen on this machine only.
name: zaxy

services:
  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/testpassword
    ports:
      - '127.0.0.1:7474:7474'
      - '127.0.0.1:7687:7687'
    volumes:
      - neo4j:/data
    restart: unless-stopped
    healthcheck:
      test: ['CMD', 'cypher-shell', '-u', 'neo4j', '-p', 'testpassword', 'RETURN 1']
      interval: 5s
      timeout: 15s
      retries: 30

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
  neo4j:
  postgres:
