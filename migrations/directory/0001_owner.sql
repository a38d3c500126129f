INSERT INTO people (name, display_name, role, created_at) VALUES ('owner', 'Owner', 'admin', unixepoch() * 1000);
