GRANT USAGE ON SCHEMA orchestrator TO :role;
GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA orchestrator TO :role;
GRANT USAGE ON ALL SEQUENCES IN SCHEMA orchestrator TO :role;
REVOKE INSERT, UPDATE, DELETE ON orchestrator.migrations FROM :role;
REVOKE UPDATE, DELETE ON orchestrator.user_events FROM :role;
