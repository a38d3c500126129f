CREATE TABLE `alerts` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`identity` text NOT NULL,
	`key` text NOT NULL,
	`board` text,
	`source` text NOT NULL,
	`title` text NOT NULL,
	`body` text NOT NULL,
	`url` text,
	`site` text,
	`outage` integer NOT NULL,
	`skip_triage` integer NOT NULL,
	`severity` text NOT NULL,
	`state` text NOT NULL,
	`episode` integer NOT NULL,
	`count` integer NOT NULL,
	`first_seen_at` integer NOT NULL,
	`last_seen_at` integer NOT NULL,
	`ends_at` integer,
	`resolved_at` integer,
	`acknowledged_by` text,
	`snoozed_until` integer,
	`flaps_until` integer,
	`flapping_since` integer,
	`settles_at` integer,
	`told_severity` text,
	`told_at` integer,
	`told_channel_ids` text NOT NULL,
	`remind_at` integer,
	`round` integer NOT NULL,
	`notified_at` integer,
	`triage` text,
	`history` text NOT NULL,
	`due_at` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `alerts_identity_unique` ON `alerts` (`identity`);--> statement-breakpoint
CREATE INDEX `due_alerts` ON `alerts` (`due_at`) WHERE due_at is not null;--> statement-breakpoint
CREATE INDEX `open_alerts` ON `alerts` (`outage`) WHERE resolved_at is null;--> statement-breakpoint
CREATE TABLE `boards` (
	`slug` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `channels` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`name` text NOT NULL,
	`destination` text NOT NULL,
	`origin` text NOT NULL,
	`enabled` integer NOT NULL,
	`standby` integer NOT NULL,
	`ticket_updates` integer NOT NULL,
	`fallback_id` integer,
	`quiet_hours` text,
	`state` text NOT NULL,
	`last_error` text,
	`last_sent_at` integer,
	`pace` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `deliveries` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`channel_id` integer NOT NULL,
	`channel_name` text NOT NULL,
	`notification` text NOT NULL,
	`state` text NOT NULL,
	`attempts` integer NOT NULL,
	`next_attempt_at` integer NOT NULL,
	`with_runner` integer NOT NULL,
	`last_error` text,
	`created_at` integer NOT NULL,
	`ended_at` integer
);
--> statement-breakpoint
CREATE INDEX `pending_deliveries` ON `deliveries` (`channel_id`) WHERE ended_at is null;--> statement-breakpoint
CREATE TABLE `notices` (
	`id` integer PRIMARY KEY NOT NULL,
	`alert_id` integer NOT NULL,
	`round` integer NOT NULL,
	`channel_id` integer NOT NULL,
	`kind` text NOT NULL,
	`lane` text NOT NULL,
	`remark` text,
	`delivery_id` integer,
	FOREIGN KEY (`alert_id`) REFERENCES `alerts`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`delivery_id`) REFERENCES `deliveries`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `notices_once` ON `notices` (`alert_id`,`round`,`channel_id`);--> statement-breakpoint
CREATE INDEX `notices_by_delivery` ON `notices` (`delivery_id`,`channel_id`,`lane`);--> statement-breakpoint
CREATE TABLE `settings` (
	`id` integer PRIMARY KEY NOT NULL,
	`fields` text,
	`push_keys` text,
	`dead_man_url` text,
	`dead_man_due_at` integer,
	`dead_man_pinged_at` integer,
	`dead_man_error` text,
	`last_sweep_at` integer,
	`sweep_awaited_since` integer,
	`sweep_expected_by` integer
);
--> statement-breakpoint
CREATE TABLE `silences` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`board` text,
	`severity` text,
	`text` text,
	`reason` text NOT NULL,
	`starts_at` integer NOT NULL,
	`ends_at` integer NOT NULL,
	`created_by` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `dead_letters` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`destination` text NOT NULL,
	`operation` text NOT NULL,
	`input` text NOT NULL,
	`error` text NOT NULL,
	`died_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `idempotency_records` (
	`key` text PRIMARY KEY NOT NULL,
	`digest` text NOT NULL,
	`reply` text NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `outbox` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`key` text NOT NULL,
	`destination` text NOT NULL,
	`operation` text NOT NULL,
	`input` text NOT NULL,
	`attempts` integer DEFAULT 0 NOT NULL,
	`next_attempt_at` integer NOT NULL,
	`created_at` integer NOT NULL
);
