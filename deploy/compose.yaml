# One host: a replica, its database, Prometheus and Grafana. See docs/deployment.md.
# The ports are on loopback, because nothing here serves TLS.
name: sledsched

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]

services:
  postgres:
    <<: *service
    image: postgres:18
    environment:
      POSTGRES_DB: sledsched
      POSTGRES_USER: sledsched
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    shm_size: 256m
    volumes: ["postgres:/var/lib/postgresql"]
    networks: [database]
    healthcheck:
      # Over TCP, since the server that initialises the volume answers on the socket too.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, sledsched]
      interval: 5s
      retries: 12

  schedulerd:
    <<: *service
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        VERSION: ${VERSION:-dev}
    environment:
      SCHEDULERD_DATABASE_URL: postgres://sledsched@postgres/sledsched?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
      SCHEDULERD_ADMIN_TOKEN: ${SCHEDULERD_ADMIN_TOKEN:?set it in deploy/.env}
    ports: ["127.0.0.1:8080:8080"]
    networks: [default, database]
    read_only: true
    cap_drop: [ALL]
    stop_grace_period: 30s # longer than the shutdown timeout
    depends_on:
      postgres:
        condition: service_healthy

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]
    cap_drop: [ALL]

  grafana:
    <<: *service
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in deploy/.env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/sledsched.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - ./grafana/datasources.yml:/etc/grafana/provisioning/datasources/sledsched.yml:ro
      - ./grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/sledsched.yml:ro
      - ./grafana/sledsched.json:/etc/grafana/dashboards/sledsched.json:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]
    cap_drop: [ALL]
    depends_on: [prometheus]

networks:
  database:
    internal: true

volumes:
  postgres:
  prometheus:
  grafana:
