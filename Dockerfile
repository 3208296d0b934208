FROM python:3.13-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 FRAUDUI_HOME=/var/lib/fraudui

COPY requirements/run.txt /src/requirements.txt
RUN pip install --no-deps --requirement /src/requirements.txt

COPY pyproject.toml README.md /src/
COPY fraudui /src/fraudui
COPY scoring /src/scoring
RUN pip install --no-deps /src \
    && useradd --create-home --home-dir "$FRAUDUI_HOME" fraudui

USER fraudui
WORKDIR $FRAUDUI_HOME
EXPOSE 8000
ENTRYPOINT ["fraudui"]
CMD ["serve", "--host", "0.0.0.0"]
