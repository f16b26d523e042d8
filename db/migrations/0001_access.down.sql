DROP TABLE idempotency_keys, tokens, project_quotas, projects;
