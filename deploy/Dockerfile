# docs/deploying.md has the commands to build, run and push this image.
# It is not at the root, because there Binder would take it in place of environment.yml.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS system
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates git python3 tini \
 && rm -rf /var/lib/apt/lists/*

FROM system AS build
# cpu, or one of PyTorch's CUDA builds, such as cu130
ARG TORCH=cpu
RUN apt-get update \
 && apt-get install -y --no-install-recommends python3-venv \
 && python3 -m venv /opt/gotchalab
ENV PATH=/opt/gotchalab/bin:$PATH PIP_NO_CACHE_DIR=1 PIP_ONLY_BINARY=:all:
WORKDIR /kit
# torch comes before the kit's files, so that editing a lesson does not fetch it again.
COPY constraints.txt .
# Each Python has its own line for torch, and pip takes the one whose marker fits.
RUN sed -n "s/^torch==[^ ]*/&+${TORCH}/p" constraints.txt > /tmp/torch.txt \
 && { pip install --constraint constraints.txt --requirement /tmp/torch.txt \
      || pip install --constraint constraints.txt --requirement /tmp/torch.txt \
           --index-url "https://download.pytorch.org/whl/${TORCH}"; }
COPY . .
RUN pip install --constraint constraints.txt ".[hub]"

FROM system
RUN useradd --create-home --uid 1000 --shell /bin/bash learner
COPY --from=build /opt/gotchalab /opt/gotchalab
ENV PATH=/opt/gotchalab/bin:$PATH HOME=/home/learner LANG=C.UTF-8
# A number, so that Kubernetes can tell that it is not root.
USER 1000
WORKDIR /home/learner
EXPOSE 8866
ENTRYPOINT ["tini", "--"]
CMD ["gotchalab", "serve", "--host", "0.0.0.0", "--no-browser"]
