global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - recording.yml
  - alerts.yml

scrape_configs:
  # One job for each database, with a name that starts with "schedulerd".
  # List every replica, and never a load balancer.
  - job_name: schedulerd
    static_configs:
      - targets: ["schedulerd:8080"]
