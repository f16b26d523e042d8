DROP TABLE sagas, vmms, instances, instance_types;
