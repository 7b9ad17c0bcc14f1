# From the repository's root: docker build -f deploy/Dockerfile -t tandem .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /tandem ./cmd/tandem && mkdir /data

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /tandem /tandem
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532
ENV TANDEM_LISTEN=0.0.0.0:7777
ENV TANDEM_DATA=/data
ENV TANDEM_LOG_FORMAT=json
VOLUME /data
EXPOSE 7777/udp 7777/tcp
ENTRYPOINT ["/tandem"]
CMD ["serve"]
