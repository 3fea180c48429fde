# After .ci/release: docker build -f .ci/package/Dockerfile -t tuneping dist
FROM gcr.io/distroless/static-debian12:nonroot
ARG TARGET=linux-amd64
COPY tuneping-${TARGET} /usr/bin/tuneping
# A new volume takes the owner of this directory.
ENV TUNEPING_DATA=/home/nonroot TUNEPING_LISTEN=:8080
VOLUME /home/nonroot
EXPOSE 8080
ENTRYPOINT ["/usr/bin/tuneping"]
CMD ["serve"]
