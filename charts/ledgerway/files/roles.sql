-- Creates Ledgerway's roles and its database. An administrator runs it once, with psql 15 or later,
-- and with each role's password in the variable named below.
\set ON_ERROR_STOP on
\getenv owner OWNER_PASSWORD
\getenv ledger LEDGER_PASSWORD
\getenv orchestrator ORCHESTRATOR_PASSWORD
\getenv p2p_worker P2P_WORKER_PASSWORD

CREATE ROLE ledgerway_owner LOGIN PASSWORD :'owner';
CREATE ROLE ledgerway_ledger LOGIN PASSWORD :'ledger';
CREATE ROLE ledgerway_orchestrator LOGIN PASSWORD :'orchestrator';
CREATE ROLE ledgerway_p2p_worker LOGIN PASSWORD :'p2p_worker';

-- An administrator who is not a superuser needs this to give the database away.
GRANT ledgerway_owner TO CURRENT_USER;
CREATE DATABASE ledgerway OWNER ledgerway_owner;
