# Build from the top of the repository: docker build -f deploy/Dockerfile -t zaxy .
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm ci --ignore-scripts
RUN npx nx run-many -t build -p cli eventloom-pg projection-pggraph projection-neo4j tracing
# The CLI, its server backends and tracing, then the packages that those import.
RUN mkdir /packed && npm pack --pack-destination /packed \
    -w @zaxy/cli -w @zaxy/eventloom-pg -w @zaxy/projection-pggraph -w @zaxy/projection-neo4j \
    -w @zaxy/tracing -w @zaxy/eventloom -w @zaxy/postgres -w @zaxy/projection \
    -w @zaxy/retrieval -w @zaxy/segments -w @zaxy/text
RUN npm install --prefix /opt/zaxy --ignore-scripts /packed/*.tgz

FROM node:22-bookworm-slim
COPY --from=build /opt/zaxy /opt/zaxy
COPY deploy/healthcheck.js /opt/zaxy/healthcheck.mjs
RUN install -d -o node -g node -m 700 /data
ENV PATH=/opt/zaxy/node_modules/.bin:$PATH ZAXY_ENV=production EVENTLOOM_PATH=/data/.eventloom
USER node
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK CMD ["node", "/opt/zaxy/healthcheck.mjs"]
ENTRYPOINT ["zaxy"]
CMD ["serve", "--transport", "http", "--host", "0.0.0.0"]
