# Both must be the same release of Debian, 12 or later.
ARG BUILD_IMAGE=debian:13-slim
ARG RUNTIME_IMAGE=debian:13-slim

FROM $BUILD_IMAGE AS build
WORKDIR /source
COPY scripts/packages.sh scripts/
RUN bash -ec 'source scripts/packages.sh; install_packages "${BUILD_PACKAGES[@]}"'
COPY . .
# The volume is built in, because the server takes BRIDGE_STORE for its user's choice.
RUN cmake --preset server -DBRIDGE_VOLUME=/data \
    && cmake --build build/server -j "$(nproc)" \
    && cmake --install build/server --strip --prefix /installed

FROM $RUNTIME_IMAGE
# A name that differs between releases is a pattern. Group 0 can write /data, for hosts such as
# OpenShift that run the image as an arbitrary user.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates \
        libcjson1 '^libmicrohttpd12(t64)?$' libpq5 libsodium23 libsqlite3-0 '^libunistring[0-9]+$' \
    && apt-get clean && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 bridge \
    && useradd --uid 10001 --gid bridge --home-dir /data --no-create-home bridge \
    && install -d -o bridge -g 0 -m 775 /data
COPY --from=build /installed/bin/bridge-game /usr/local/bin/
COPY --from=build /installed/share/doc/bridge-game/copyright /usr/share/doc/bridge-game/

LABEL org.opencontainers.image.title="bridge-game" \
    org.opencontainers.image.description="The bridge-crossing game as an HTTP JSON service" \
    org.opencontainers.image.version="1.7.0" \
    org.opencontainers.image.licenses="MIT"

# The port is left alone, so that a container host's PORT is honoured.
ENV BRIDGE_HOST=0.0.0.0
USER 10001:10001
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=20s CMD ["bridge-game", "health"]
ENTRYPOINT ["bridge-game"]
CMD ["serve"]
