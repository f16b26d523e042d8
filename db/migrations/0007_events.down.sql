DROP TABLE events, event_retention;
