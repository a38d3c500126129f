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
--> statement-breakpoint
CREATE TABLE `email_keys` (
	`sender` text PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `email_settings` (
	`id` integer PRIMARY KEY NOT NULL,
	`settings` text NOT NULL,
	`origin` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `askers` (
	`board` text NOT NULL,
	`ticket_id` integer NOT NULL,
	`source` text NOT NULL,
	`sender` text NOT NULL,
	`reply_to` text NOT NULL,
	PRIMARY KEY(`board`, `ticket_id`, `source`),
	FOREIGN KEY (`board`) REFERENCES `boards`(`slug`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `classifier` (
	`id` integer PRIMARY KEY NOT NULL,
	`settings` text NOT NULL,
	`day` integer NOT NULL,
	`runs` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `full_shelves` (
	`shelf` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `message_chunks` (
	`file_id` integer NOT NULL,
	`offset_bytes` integer NOT NULL,
	`content` blob NOT NULL,
	PRIMARY KEY(`file_id`, `offset_bytes`),
	FOREIGN KEY (`file_id`) REFERENCES `message_files`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `message_files` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`message_id` integer NOT NULL,
	`name` text NOT NULL,
	`size_bytes` integer NOT NULL,
	FOREIGN KEY (`message_id`) REFERENCES `messages`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `files_by_message` ON `message_files` (`message_id`);--> statement-breakpoint
CREATE TABLE `message_rules` (
	`board` text PRIMARY KEY NOT NULL,
	`rules` text NOT NULL,
	FOREIGN KEY (`board`) REFERENCES `boards`(`slug`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `message_traffic` (
	`source` text PRIMARY KEY NOT NULL,
	`last_delivery` text,
	`last_error` text
);
--> statement-breakpoint
CREATE TABLE `messages` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`source` text NOT NULL,
	`delivery_key` text NOT NULL,
	`state` text NOT NULL,
	`reason` text NOT NULL,
	`board` text,
	`ticket_id` integer,
	`named_ticket_id` integer,
	`trusted` integer NOT NULL,
	`unreadable` integer NOT NULL,
	`held_bytes` integer,
	`decided_by` text,
	`assignee` text,
	`attempts` integer DEFAULT 0 NOT NULL,
	`next_attempt_at` integer NOT NULL,
	`received_at` integer NOT NULL,
	`ended_at` integer,
	`sender` text NOT NULL,
	`recipients` text NOT NULL,
	`thread_keys` text NOT NULL,
	`reply_to` text,
	`subject` text NOT NULL,
	`text` text NOT NULL,
	`reply_text` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `messages_deliveryKey_unique` ON `messages` (`delivery_key`);--> statement-breakpoint
CREATE INDEX `messages_by_state` ON `messages` (`state`,`ended_at`);--> statement-breakpoint
CREATE INDEX `messages_by_age` ON `messages` (`received_at`);--> statement-breakpoint
CREATE INDEX `held_messages` ON `messages` (`trusted`,`held_bytes`) WHERE held_bytes is not null;--> statement-breakpoint
CREATE TABLE `threads` (
	`key` text PRIMARY KEY NOT NULL,
	`board` text NOT NULL,
	`ticket_id` integer,
	FOREIGN KEY (`board`) REFERENCES `boards`(`slug`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `halted_boards` (
	`slug` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `publications` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`queue` text NOT NULL,
	`board` text,
	`ticket_id` integer,
	`run` text,
	`key` text NOT NULL,
	`not_before` integer,
	`state` text NOT NULL,
	`question` integer DEFAULT 0 NOT NULL,
	`submitted_by` text NOT NULL,
	`decided_by` text,
	`note` text,
	`approved_at` integer,
	`attempts` integer DEFAULT 0 NOT NULL,
	`failures` integer DEFAULT 0 NOT NULL,
	`error` text,
	`job` text,
	`released_at` integer,
	`answer_by` integer,
	`recalled_as` text,
	`created_at` integer NOT NULL,
	`since` integer NOT NULL,
	`title` text,
	`content` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `publications_by_state` ON `publications` (`state`,`queue`);--> statement-breakpoint
CREATE TABLE `queues` (
	`name` text PRIMARY KEY NOT NULL,
	`purpose` text NOT NULL,
	`boards` text,
	`max_chars` integer NOT NULL,
	`destination` text NOT NULL,
	`rules` text NOT NULL,
	`paused` integer NOT NULL,
	`retry_at` integer,
	`quiet_seconds` integer,
	`quiet_since` integer,
	`last_delivery` text,
	`last_error` text
);
--> statement-breakpoint
CREATE TABLE `boards` (
	`slug` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `halt` (
	`id` integer PRIMARY KEY NOT NULL,
	`halt` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `lessons` (
	`key` text PRIMARY KEY NOT NULL,
	`lesson` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `slack_app` (
	`id` integer PRIMARY KEY NOT NULL,
	`signing_secret` text NOT NULL,
	`bot_token` text NOT NULL,
	`api_url` text NOT NULL,
	`origin` text NOT NULL,
	`summary_channels` text NOT NULL,
	`test` text
);
--> statement-breakpoint
CREATE TABLE `slack_posts` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`place` text NOT NULL,
	`board` text,
	`ticket_id` integer,
	`text` text NOT NULL,
	`quotation` text DEFAULT '' NOT NULL,
	`attempts` integer DEFAULT 0 NOT NULL,
	`next_attempt_at` integer NOT NULL,
	FOREIGN KEY (`board`) REFERENCES `boards`(`slug`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `slack_threads` (
	`board` text NOT NULL,
	`ticket_id` integer NOT NULL,
	`channel` text NOT NULL,
	`ts` text NOT NULL,
	PRIMARY KEY(`board`, `ticket_id`, `channel`),
	FOREIGN KEY (`board`) REFERENCES `boards`(`slug`) ON UPDATE no action ON DELETE cascade
);
