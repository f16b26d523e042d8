ALTER TABLE instances DROP COLUMN cluster_id;
ALTER TABLE groups DROP COLUMN cluster_id;
DROP TABLE clusters, cluster_templates, host_classes;
