CREATE TABLE `audit_log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`at` integer NOT NULL,
	`actor` text NOT NULL,
	`credential_id` text NOT NULL,
	`operation` text NOT NULL,
	`board` text,
	`input` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `audit_log_id_unique` ON `audit_log` (`id`);--> statement-breakpoint
CREATE INDEX `audit_by_board` ON `audit_log` (`board`);--> statement-breakpoint
CREATE TABLE `boards` (
	`slug` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `briefing_marks` (
	`person` text NOT NULL,
	`item_id` text NOT NULL,
	`state` text NOT NULL,
	`until` integer,
	`marked_at` integer NOT NULL,
	PRIMARY KEY(`person`, `item_id`),
	FOREIGN KEY (`person`) REFERENCES `people`(`name`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `daily_briefings` (
	`person` text PRIMARY KEY NOT NULL,
	`channel_id` integer NOT NULL,
	`at` text NOT NULL,
	`time_zone` text NOT NULL,
	`last_date` text,
	FOREIGN KEY (`person`) REFERENCES `people`(`name`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `idempotency_records` (
	`key` text PRIMARY KEY NOT NULL,
	`digest` text NOT NULL,
	`reply` text NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `invitations` (
	`name` text PRIMARY KEY NOT NULL,
	`display_name` text NOT NULL,
	`email` text,
	`role` text NOT NULL,
	`boards` text,
	`created_at` integer NOT NULL,
	`id` text NOT NULL,
	`hash` text NOT NULL,
	`invited_by` text NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `invitations_email_unique` ON `invitations` (`email`);--> statement-breakpoint
CREATE UNIQUE INDEX `invitations_hash_unique` ON `invitations` (`hash`);--> statement-breakpoint
CREATE TABLE `login_answers` (
	`id` text PRIMARY KEY NOT NULL,
	`person` text NOT NULL,
	`state` text NOT NULL,
	`expires_at` integer NOT NULL,
	`access_ends_at` integer,
	FOREIGN KEY (`person`) REFERENCES `people`(`name`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `people` (
	`name` text PRIMARY KEY NOT NULL,
	`display_name` text NOT NULL,
	`email` text,
	`role` text NOT NULL,
	`boards` text,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `people_email_unique` ON `people` (`email`);--> statement-breakpoint
CREATE TABLE `ping_addresses` (
	`hash` text PRIMARY KEY NOT NULL,
	`board` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`person` text NOT NULL,
	`created_at` integer NOT NULL,
	`expires_at` integer NOT NULL,
	`access_ends_at` integer,
	`link_id` text NOT NULL,
	`device` text NOT NULL,
	`last_used_at` integer NOT NULL,
	FOREIGN KEY (`person`) REFERENCES `people`(`name`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `sessions_hash_unique` ON `sessions` (`hash`);--> statement-breakpoint
CREATE UNIQUE INDEX `sessions_linkId_unique` ON `sessions` (`link_id`);--> statement-breakpoint
CREATE TABLE `sign_in_links` (
	`id` text PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`person` text NOT NULL,
	`created_at` integer NOT NULL,
	`expires_at` integer NOT NULL,
	`access_ends_at` integer,
	FOREIGN KEY (`person`) REFERENCES `people`(`name`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `sign_in_links_hash_unique` ON `sign_in_links` (`hash`);--> statement-breakpoint
CREATE TABLE `tokens` (
	`id` text PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`name` text NOT NULL,
	`role` text NOT NULL,
	`board` text,
	`created_at` integer NOT NULL,
	`created_by` text DEFAULT 'owner' NOT NULL,
	`orphaned_at` integer,
	`last_used_at` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `tokens_hash_unique` ON `tokens` (`hash`);