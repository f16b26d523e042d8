DROP TABLE idempotency_keys, tokens, projects;
