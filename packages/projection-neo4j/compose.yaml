# A server for development, started by `zaxy init --infra start`. Its password is no secret, so it
# listens on this machine only.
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

volumes:
  neo4j:
