FROM python:3.13-slim

ENV PYTHONUNBUFFERED=1 DJANGO_SETTINGS_MODULE=bookstore.settings
WORKDIR /app

COPY requirements.txt .
RUN pip install --no-cache-dir --no-deps -r requirements.txt

COPY . .
RUN python -m compileall -q . && useradd --uid 10001 --create-home bookstore
USER 10001

EXPOSE 8000
CMD ["gunicorn", "-c", "python:bookstore.gunicorn", "-b", "0.0.0.0:8000"]
