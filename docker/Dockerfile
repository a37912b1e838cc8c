# From the repository's root: docker build --file docker/Dockerfile .
FROM python:3.11-slim AS build
# For a GPU, name an index with CUDA builds. compose.yaml does.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PIP_NO_CACHE_DIR=1 PATH=/opt/karyo/bin:$PATH
RUN python -m venv /opt/karyo && pip install --index-url "$TORCH_INDEX" torch torchvision
COPY . /source
RUN pip install /source

FROM python:3.11-slim
RUN useradd --uid 10001 --home-dir /data karyo && install --directory --owner karyo --group karyo --mode 700 /data
COPY --from=build /opt/karyo /opt/karyo
ENV PATH=/opt/karyo/bin:$PATH KARYO_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["karyo"]
CMD ["serve", "--host", "0.0.0.0"]
