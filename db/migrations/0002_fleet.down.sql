DROP TABLE heartbeat_watch, sled_heartbeats, sled_capacity, sleds, hardware_profiles, device_kinds;
DROP SEQUENCE sled_numbers, room_changes;
