# From the repository's root:
#   docker build -f deploy/Dockerfile --build-arg VERSION="$(git describe --tags --always)" -t sledsched .

FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION=dev
RUN --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -buildvcs=false \
    -ldflags "-s -w -X github.com/sledsched/sledsched.version=$VERSION" -o /out/ ./cmd/schedulerd ./cmd/schedctl

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/ /usr/local/bin/
COPY LICENSE /
# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
ENV PATH=/usr/local/bin SCHEDULERD_LISTEN=:8080
EXPOSE 8080
ENTRYPOINT ["schedulerd"]
CMD ["serve"]
