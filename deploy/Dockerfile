# From the top of the repository: docker build -f deploy/Dockerfile -t harena-server .
FROM rust:1.95-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /src
COPY . .
RUN cargo build --locked --release -p harena --no-default-features --bin harena-server

FROM debian:bookworm-slim
# With --build-arg GAME_DATA= the image is some 450 MB smaller, and serves the built-in arena.
ARG GAME_DATA=openarena-server
RUN if [ -n "$GAME_DATA" ]; then \
        apt-get update \
        && apt-get install --yes --no-install-recommends $GAME_DATA \
        && rm -rf /var/lib/apt/lists/*; \
    fi \
    && useradd --uid 10001 --home-dir /var/lib/harena harena \
    && install -d -o harena -g harena /var/lib/harena /var/cache/harena
COPY --from=build /src/target/release/harena-server /usr/local/bin/
COPY deploy/matches.toml /etc/harena/

USER 10001
ENV XDG_DATA_HOME=/var/lib XDG_CACHE_HOME=/var/cache
# Leaves the stock game compiled in the cache, so that a container on a like processor starts at once.
RUN harena-server +set fs_homepath /tmp/warm +set net_enabled 0 +map oa_dm1 +quit && rm -rf /tmp/warm
VOLUME /var/lib/harena
EXPOSE 27960/udp
ENTRYPOINT ["harena-server"]
CMD ["--matches", "/etc/harena/matches.toml"]
