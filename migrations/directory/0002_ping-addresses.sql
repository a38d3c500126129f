CREATE TABLE `ping_addresses` (
	`hash` text PRIMARY KEY NOT NULL,
	`board` text NOT NULL
);
