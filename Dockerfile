ARG BUILD_IMAGE=docker.io/library/golang:1.27.3
ARG BASE_IMAGE=gcr.io/distroless/static-debian12:nonroot

FROM --platform=$BUILDPLATFORM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
ARG VERSION=unknown
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /scalewarden ./cmd/scalewarden

FROM ${BASE_IMAGE}
COPY --from=build /scalewarden /scalewarden
USER 65532:65532
EXPOSE 8888 8081 9090
ENTRYPOINT ["/scalewarden"]
CMD ["serve"]
