# The service with PostgreSQL. docs/deployment.md says how to make the three secrets.
services:
  paraph:
    build: .
    environment:
      PARAPH_STORE: host=database user=paraph dbname=paraph
      PGPASSWORD: ${POSTGRES_PASSWORD:?}
      PARAPH_KEY: ${PARAPH_KEY:?}
      PARAPH_API_KEY: ${PARAPH_API_KEY:?}
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["kernels:/data"]
    depends_on:
      database: { condition: service_healthy }
    restart: unless-stopped

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: paraph
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=paraph"]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  kernels:
  database:
