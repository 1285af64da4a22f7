# Any image with glibc and python3 (3.11 or later, with venv) will do.
ARG BASE_IMAGE=docker.io/library/python:3.11-slim-bookworm

FROM ${BASE_IMAGE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /src
COPY pyproject.toml constraints.txt ./
RUN python3 -m venv /opt/upcard \
    && python3 -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' > requirements.txt \
    && /opt/upcard/bin/pip install --constraint constraints.txt --requirement requirements.txt
COPY . .
# A prefix of its own, so that a release that moves no pin ships one small layer.
RUN /opt/upcard/bin/pip install --no-deps --no-warn-script-location --root /release .

FROM ${BASE_IMAGE}
COPY --from=build /opt/upcard /opt/upcard
COPY --from=build /release/opt/upcard /opt/upcard
RUN install -d -o 10001 -g 10001 -m 0700 /data
ENV PATH=/opt/upcard/bin:$PATH \
    UPCARD_HOST=0.0.0.0 \
    UPCARD_DATA_DIR=/data
# Numeric, so that Kubernetes can tell that it is not root.
USER 10001:10001
# Holds the SQLite file, and stays empty when there is a Redis.
VOLUME /data
EXPOSE 8080 50051 9090
ENTRYPOINT ["upcard"]
CMD ["serve"]
