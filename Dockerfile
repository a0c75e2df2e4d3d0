FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /out/approvald ./cmd/approvald \
    && mkdir /out/data

# It has root certificates for webhooks, and no shell. It has no PostgreSQL either, so the
# container needs APPROVALD_DATABASE_URL.
FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/approvald /usr/local/bin/approvald
# A new volume takes this directory's owner, so the service can write its secrets key there.
COPY --from=build --chown=65532:65532 /out/data /var/lib/approvald
USER 65532:65532
# An audit export needs a temporary file, and the root file system may be read-only.
ENV APPROVALD_LISTEN=0.0.0.0:8080 \
    APPROVALD_DATA_DIR=/var/lib/approvald \
    TMPDIR=/var/lib/approvald
VOLUME /var/lib/approvald
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=6s --start-period=30s CMD ["approvald", "health"]
ENTRYPOINT ["approvald"]
CMD ["serve"]
