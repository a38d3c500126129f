CREATE TABLE `comment_cursors` (
	`ticket_id` integer NOT NULL,
	`agent` text NOT NULL,
	`comment_id` integer NOT NULL,
	PRIMARY KEY(`ticket_id`, `agent`),
	FOREIGN KEY (`ticket_id`) REFERENCES `tickets`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `triages` (
	`ticket_id` integer PRIMARY KEY NOT NULL,
	`alert_id` integer NOT NULL,
	`episode` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `triages_by_alert` ON `triages` (`alert_id`,`episode`);--> statement-breakpoint
CREATE TABLE `approvals` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`kind` text NOT NULL,
	`key` text NOT NULL,
	`ticket_id` integer,
	`title` text NOT NULL,
	`content` text NOT NULL,
	`document` text,
	`digest` text NOT NULL,
	`state` text NOT NULL,
	`asked_by` text NOT NULL,
	`decided_by` text,
	`note` text,
	`created_at` integer NOT NULL,
	`expires_at` integer NOT NULL,
	`ended_at` integer
);
--> statement-breakpoint
CREATE INDEX `approvals_by_subject` ON `approvals` (`kind`,`key`);--> statement-breakpoint
CREATE INDEX `approvals_by_ticket` ON `approvals` (`ticket_id`) WHERE ticket_id is not null;--> statement-breakpoint
CREATE INDEX `pending_approvals` ON `approvals` (`expires_at`) WHERE ended_at is null;--> statement-breakpoint
CREATE TABLE `automation_set` (
	`id` integer PRIMARY KEY NOT NULL,
	`revision` integer NOT NULL,
	`automations` text NOT NULL,
	`min_description_length` integer,
	`is_dormant` integer DEFAULT false NOT NULL
);
--> statement-breakpoint
CREATE TABLE `firings` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`automation_id` text NOT NULL,
	`ticket_id` integer,
	`cause` text NOT NULL,
	`state` text NOT NULL,
	`steps` text NOT NULL,
	`actions` text NOT NULL,
	`facts` text NOT NULL,
	`wait_key` text,
	`order` text,
	`created_at` integer NOT NULL,
	`ended_at` integer
);
--> statement-breakpoint
CREATE INDEX `firings_by_automation` ON `firings` (`automation_id`,`ticket_id`);--> statement-breakpoint
CREATE INDEX `open_firings` ON `firings` (`wait_key`) WHERE wait_key is not null;--> statement-breakpoint
CREATE TABLE `marks` (
	`ticket_id` integer PRIMARY KEY NOT NULL,
	`arrival` text,
	`touch` text,
	`children` text,
	`handled` text DEFAULT '[]' NOT NULL,
	FOREIGN KEY (`ticket_id`) REFERENCES `tickets`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `trigger_states` (
	`automation_id` text PRIMARY KEY NOT NULL,
	`due_at` integer,
	`is_idle` integer DEFAULT false NOT NULL,
	`secret` text
);
--> statement-breakpoint
CREATE INDEX `due_timers` ON `trigger_states` (`due_at`) WHERE due_at is not null;--> statement-breakpoint
CREATE TABLE `waiters` (
	`ticket_id` integer NOT NULL,
	`automation_id` text NOT NULL,
	`due_at` integer,
	`gate` text,
	`rank` integer NOT NULL,
	`position` real NOT NULL,
	PRIMARY KEY(`ticket_id`, `automation_id`),
	FOREIGN KEY (`ticket_id`) REFERENCES `tickets`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `due_waiters` ON `waiters` (`due_at`) WHERE due_at is not null;--> statement-breakpoint
CREATE INDEX `waiters_in_line` ON `waiters` (`gate`,`rank`,`position`) WHERE gate is not null;--> statement-breakpoint
CREATE TABLE `github_connections` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`repository` text NOT NULL,
	`api_url` text NOT NULL,
	`credential` text NOT NULL,
	`installation` text,
	`webhook_secret` text NOT NULL,
	`origin` text NOT NULL,
	`findings` text,
	`visited_at` integer DEFAULT 0 NOT NULL,
	`limited_until` integer DEFAULT 0 NOT NULL,
	`heard_at` integer
);
--> statement-breakpoint
CREATE TABLE `github_pulls` (
	`change_id` integer PRIMARY KEY NOT NULL,
	`due_at` integer NOT NULL,
	`calls` integer DEFAULT 0 NOT NULL,
	`quiet` integer DEFAULT 0 NOT NULL,
	`failures` integer DEFAULT 0 NOT NULL,
	`title` text,
	`has_had_ci` integer DEFAULT false NOT NULL,
	`heard` text DEFAULT '[]' NOT NULL,
	`revert_number` integer,
	`memory` text DEFAULT '{}' NOT NULL
);
--> statement-breakpoint
CREATE TABLE `preview_looks` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`change_id` integer NOT NULL,
	`url` text NOT NULL,
	`commit` text NOT NULL,
	`tries` integer DEFAULT 0 NOT NULL,
	`due_at` integer NOT NULL,
	`ends_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `preview_looks_changeId_unique` ON `preview_looks` (`change_id`);--> statement-breakpoint
CREATE TABLE `base` (
	`id` integer PRIMARY KEY NOT NULL,
	`head` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `changes` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`ticket_id` integer NOT NULL,
	`state` text NOT NULL,
	`branch` text NOT NULL,
	`head` text NOT NULL,
	`authors` text NOT NULL,
	`repairs` integer DEFAULT 0 NOT NULL,
	`evidence` text,
	`needs_recheck` integer DEFAULT false NOT NULL,
	`review` text,
	`needs_review` integer DEFAULT false NOT NULL,
	`pull` text,
	`remarks` text DEFAULT '[]' NOT NULL,
	`preview` text,
	`request` text,
	`queued_at` integer,
	`races` integer DEFAULT 0 NOT NULL,
	`setback` text,
	`is_handed_over` integer DEFAULT false NOT NULL,
	`due_at` integer,
	`merge_commit` text,
	`revert_commit` text,
	`watch` text,
	`created_at` integer NOT NULL,
	`merged_at` integer,
	`reverted_at` integer,
	`ended_at` integer
);
--> statement-breakpoint
CREATE INDEX `changes_by_ticket` ON `changes` (`ticket_id`);--> statement-breakpoint
CREATE INDEX `changes_by_state` ON `changes` (`state`);--> statement-breakpoint
CREATE INDEX `due_changes` ON `changes` (`due_at`) WHERE due_at is not null;--> statement-breakpoint
CREATE TABLE `diffs` (
	`change_id` integer PRIMARY KEY NOT NULL,
	`commit` text NOT NULL,
	`diff` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `cycles` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`ticket_id` integer NOT NULL,
	`kind` text NOT NULL,
	`stage` text NOT NULL,
	`state` text NOT NULL,
	`agent` text NOT NULL,
	`by` text NOT NULL,
	`comment_id` integer,
	`text` text NOT NULL,
	`directives` text NOT NULL,
	`words` text DEFAULT '' NOT NULL,
	`run_id` text,
	`lesson_id` integer,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	FOREIGN KEY (`ticket_id`) REFERENCES `tickets`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `cycles_by_ticket` ON `cycles` (`ticket_id`);--> statement-breakpoint
CREATE TABLE `attachment_chunks` (
	`attachment_id` integer NOT NULL,
	`offset_bytes` integer NOT NULL,
	`content` blob NOT NULL,
	PRIMARY KEY(`attachment_id`, `offset_bytes`),
	FOREIGN KEY (`attachment_id`) REFERENCES `attachments`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `attachments` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`ticket_id` integer,
	`name` text NOT NULL,
	`size_bytes` integer NOT NULL,
	`author` text NOT NULL,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`ticket_id`) REFERENCES `tickets`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `attachments_by_ticket` ON `attachments` (`ticket_id`);--> statement-breakpoint
CREATE TABLE `document_revisions` (
	`ticket_id` integer NOT NULL,
	`name` text NOT NULL,
	`revision` integer NOT NULL,
	`author` text NOT NULL,
	`created_at` integer NOT NULL,
	`body` text NOT NULL,
	PRIMARY KEY(`ticket_id`, `name`, `revision`),
	FOREIGN KEY (`ticket_id`) REFERENCES `tickets`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `notebooks` (
	`agent` text PRIMARY KEY NOT NULL,
	`body` text NOT NULL,
	`revision` integer NOT NULL,
	`author` text NOT NULL,
	`updated_at` integer NOT NULL,
	FOREIGN KEY (`agent`) REFERENCES `members`(`name`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`type` text NOT NULL,
	`at` integer NOT NULL,
	`actor` text NOT NULL,
	`ticket_id` integer,
	`cause_seq` integer,
	`data` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `events_by_ticket` ON `events` (`ticket_id`) WHERE ticket_id is not null;--> statement-breakpoint
CREATE TABLE `problems` (
	`key` text PRIMARY KEY NOT NULL,
	`severity` text NOT NULL,
	`title` text NOT NULL,
	`detail` text NOT NULL,
	`ticket_id` integer,
	`raised_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `pruned_events` (
	`id` integer PRIMARY KEY NOT NULL,
	`seq` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `imported_names` (
	`key` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `imported_tickets` (
	`id` integer PRIMARY KEY NOT NULL,
	`digest` text NOT NULL,
	`revision` integer NOT NULL,
	`last_comment_id` integer NOT NULL,
	`last_activity_id` integer NOT NULL,
	`files` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `imports` (
	`id` integer PRIMARY KEY NOT NULL,
	`origin` text NOT NULL,
	`numbering` text DEFAULT '[]' NOT NULL,
	`halt_reason` text DEFAULT '' NOT NULL,
	`awaits_resume` integer DEFAULT false NOT NULL,
	`has_run` integer DEFAULT false NOT NULL,
	`defaults_revision` integer DEFAULT 1 NOT NULL,
	`unfinished_since` integer,
	`account` text,
	`last_delivery` text,
	`last_error` text
);
--> statement-breakpoint
CREATE TABLE `improver_turns` (
	`brief` text PRIMARY KEY NOT NULL,
	`cursor` text NOT NULL,
	`filed_ticket_ids` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `cycle_times` (
	`ticket_id` integer PRIMARY KEY NOT NULL,
	`started_at` integer NOT NULL,
	`aided` integer DEFAULT false NOT NULL,
	FOREIGN KEY (`ticket_id`) REFERENCES `tickets`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `day_figures` (
	`day` integer PRIMARY KEY NOT NULL,
	`figures` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `github_held_comments` (
	`id` integer PRIMARY KEY NOT NULL,
	`number` integer NOT NULL,
	`login` text NOT NULL,
	`body` text NOT NULL,
	`url` text NOT NULL,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `github_held_by_issue` ON `github_held_comments` (`number`);--> statement-breakpoint
CREATE TABLE `github_issues` (
	`number` integer PRIMARY KEY NOT NULL,
	`url` text NOT NULL,
	`ticket_id` integer,
	`labelled_at` integer,
	`text_digest` text,
	`stamp` text,
	`heard_event_id` integer DEFAULT 0 NOT NULL,
	`heard_comment_id` integer DEFAULT 0 NOT NULL,
	`heard_comment_at` integer DEFAULT 0 NOT NULL,
	`stage_label` text,
	`is_finished` integer DEFAULT false,
	`due_at` integer,
	`calls` integer DEFAULT 0 NOT NULL,
	`failures` integer DEFAULT 0 NOT NULL,
	`error` text,
	`memory` text DEFAULT '{}' NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `github_issues_by_ticket` ON `github_issues` (`ticket_id`) WHERE ticket_id is not null;--> statement-breakpoint
CREATE INDEX `due_github_issues` ON `github_issues` (`due_at`) WHERE due_at is not null;--> statement-breakpoint
CREATE INDEX `failing_github_issues` ON `github_issues` (`number`) WHERE error is not null;--> statement-breakpoint
CREATE TABLE `github_issue_posts` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`number` integer NOT NULL,
	`key` text NOT NULL,
	`topic` text NOT NULL,
	`body` text NOT NULL,
	`state` text NOT NULL,
	`comment_id` integer,
	`lesson` text,
	`outcome` text,
	`objection` text,
	`ignored` text DEFAULT '[]' NOT NULL,
	`due_at` integer,
	`quiet` integer DEFAULT 0 NOT NULL,
	`memory` text DEFAULT '{}' NOT NULL
);
--> statement-breakpoint
CREATE INDEX `github_posts_by_issue` ON `github_issue_posts` (`number`);--> statement-breakpoint
CREATE INDEX `due_github_posts` ON `github_issue_posts` (`due_at`) WHERE due_at is not null;--> statement-breakpoint
CREATE TABLE `github_issue_trackers` (
	`id` integer PRIMARY KEY NOT NULL,
	`enabled` integer NOT NULL,
	`label` text NOT NULL,
	`assignee` text,
	`column_id` integer NOT NULL,
	`allowed` text NOT NULL,
	`approval` text NOT NULL,
	`address` text,
	`started_at` integer DEFAULT 0 NOT NULL,
	`since` integer DEFAULT 0 NOT NULL,
	`page` integer DEFAULT 1 NOT NULL,
	`due_at` integer,
	`calls` integer DEFAULT 0 NOT NULL,
	`failures` integer DEFAULT 0 NOT NULL,
	`checked_at` integer,
	`memory` text DEFAULT '{}' NOT NULL,
	`last_delivery` text,
	`last_error` text
);
--> statement-breakpoint
CREATE TABLE `days` (
	`day` integer PRIMARY KEY NOT NULL,
	`runs` integer NOT NULL,
	`spent_usd` real NOT NULL
);
--> statement-breakpoint
CREATE TABLE `halts` (
	`source` text PRIMARY KEY NOT NULL,
	`reason` text NOT NULL,
	`by` text NOT NULL,
	`since` integer NOT NULL,
	`until` integer,
	`ticket_id` integer,
	`after_restore` integer DEFAULT false NOT NULL
);
--> statement-breakpoint
CREATE TABLE `jobs` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`kind` text NOT NULL,
	`ticket_id` integer,
	`agent` text,
	`state` text NOT NULL,
	`cause_key` text NOT NULL,
	`cause` text NOT NULL,
	`premise` text,
	`context` text,
	`input` text,
	`exclusion` text,
	`urgent` integer DEFAULT false NOT NULL,
	`is_repair` integer DEFAULT false NOT NULL,
	`at_most_once` integer DEFAULT false NOT NULL,
	`expires_at` integer,
	`rank` integer NOT NULL,
	`position` real NOT NULL,
	`attempts` integer DEFAULT 0 NOT NULL,
	`refunds` integer DEFAULT 0 NOT NULL,
	`fence` integer DEFAULT 0 NOT NULL,
	`ready_since` integer NOT NULL,
	`next_attempt_at` integer NOT NULL,
	`delay` text,
	`last_run_id` text,
	`preferred_runner` text,
	`end_reason` text,
	`created_at` integer NOT NULL,
	`ended_at` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `jobs_causeKey_unique` ON `jobs` (`cause_key`);--> statement-breakpoint
CREATE INDEX `jobs_by_ticket` ON `jobs` (`ticket_id`);--> statement-breakpoint
CREATE INDEX `open_jobs_in_order` ON `jobs` (`rank`,`position`) WHERE ended_at is null;--> statement-breakpoint
CREATE TABLE `log_chunks` (
	`key` integer PRIMARY KEY NOT NULL,
	`bytes` integer NOT NULL,
	`entries` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `queue_watch` (
	`id` integer PRIMARY KEY NOT NULL,
	`due_at` integer NOT NULL,
	`untaken_since` integer
);
--> statement-breakpoint
CREATE TABLE `runners` (
	`name` text PRIMARY KEY NOT NULL,
	`details` text,
	`out_of_service` text,
	`last_seen_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `runs` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`job_id` integer NOT NULL,
	`ticket_id` integer,
	`agent` text,
	`runner` text NOT NULL,
	`attempt` integer NOT NULL,
	`fence` integer NOT NULL,
	`state` text NOT NULL,
	`start_seq` integer NOT NULL,
	`expires_at` integer NOT NULL,
	`budget_usd` real NOT NULL,
	`cost_usd` real,
	`session_id` text,
	`heard_comment_id` integer NOT NULL,
	`sent_comment_id` integer DEFAULT 0 NOT NULL,
	`sandboxed` integer,
	`checkpoint` text,
	`change` text,
	`reason` text,
	`summary` text,
	`late_result` text,
	`report` text,
	`denials` text,
	`lesson_ids` text,
	`setback` text,
	`proposed_lesson_id` integer,
	`steering` text,
	`ticket_before` text,
	`only_answered` integer DEFAULT false NOT NULL,
	`next_log_seq` integer DEFAULT 0 NOT NULL,
	`log_bytes` integer DEFAULT 0 NOT NULL,
	`log_truncated` integer DEFAULT false NOT NULL,
	`log_removed` integer DEFAULT false NOT NULL,
	`started_at` integer NOT NULL,
	`ended_at` integer,
	`log_tail` text DEFAULT '[]' NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `runs_id_unique` ON `runs` (`id`);--> statement-breakpoint
CREATE INDEX `runs_by_ticket` ON `runs` (`ticket_id`);--> statement-breakpoint
CREATE INDEX `live_runs` ON `runs` (`seq`) WHERE ended_at is null;--> statement-breakpoint
CREATE TABLE `tallies` (
	`key` text PRIMARY KEY NOT NULL,
	`count` integer NOT NULL,
	`spent_usd` real NOT NULL
);
--> statement-breakpoint
CREATE TABLE `lesson_terms` (
	`term` text PRIMARY KEY NOT NULL,
	`lessons` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `lessons` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`state` text NOT NULL,
	`agent` text,
	`shared_key` text,
	`always` integer DEFAULT false NOT NULL,
	`rule` text NOT NULL,
	`why` text NOT NULL,
	`applies_when` text NOT NULL,
	`terms` text NOT NULL,
	`fingerprint` text NOT NULL,
	`first_fingerprint` text,
	`recurrences` integer DEFAULT 0 NOT NULL,
	`is_offer_answered` integer DEFAULT false NOT NULL,
	`promotion_ticket_id` integer,
	`author` text NOT NULL,
	`ticket_id` integer,
	`run_id` text,
	`decided_by` text,
	`revision` integer DEFAULT 1 NOT NULL,
	`created_at` integer NOT NULL,
	`expires_at` integer,
	`recurred_at` integer
);
--> statement-breakpoint
CREATE INDEX `lessons_by_fingerprint` ON `lessons` (`fingerprint`);--> statement-breakpoint
CREATE INDEX `reworded_lessons` ON `lessons` (`first_fingerprint`) WHERE first_fingerprint is not null;--> statement-breakpoint
CREATE UNIQUE INDEX `shared_lessons` ON `lessons` (`shared_key`) WHERE shared_key is not null;--> statement-breakpoint
CREATE INDEX `proposed_lessons` ON `lessons` (`expires_at`) WHERE expires_at is not null;--> statement-breakpoint
CREATE INDEX `lessons_by_ticket` ON `lessons` (`ticket_id`) WHERE ticket_id is not null;--> statement-breakpoint
CREATE INDEX `promoted_lessons` ON `lessons` (`promotion_ticket_id`) WHERE promotion_ticket_id is not null;--> statement-breakpoint
CREATE INDEX `lessons_for_every_run` ON `lessons` (`recurrences`) WHERE always = 1 and state = 'accepted';--> statement-breakpoint
CREATE INDEX `offered_lessons` ON `lessons` (`recurred_at`) WHERE recurrences >= 3 and state = 'accepted' and is_offer_answered = 0 and shared_key is null;--> statement-breakpoint
CREATE TABLE `filed_messages` (
	`message_id` integer PRIMARY KEY NOT NULL,
	`ticket_id` integer NOT NULL,
	`is_comment` integer NOT NULL,
	`files_taken` integer NOT NULL,
	`wants_outcomes` integer NOT NULL,
	FOREIGN KEY (`ticket_id`) REFERENCES `tickets`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `messages_by_ticket` ON `filed_messages` (`ticket_id`);--> statement-breakpoint
CREATE TABLE `transcript_totals` (
	`id` integer PRIMARY KEY NOT NULL,
	`bytes` integer NOT NULL,
	`run_seq` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `settings` (
	`id` integer PRIMARY KEY NOT NULL,
	`slug` text NOT NULL,
	`name` text NOT NULL,
	`repository` text,
	`policy` text NOT NULL,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `denied_rules` (
	`agent` text NOT NULL,
	`rule` text NOT NULL,
	`denials` integer NOT NULL,
	`runs` integer NOT NULL,
	`examples` text NOT NULL,
	`run_ids` text NOT NULL,
	`last_denied_at` integer NOT NULL,
	`is_dismissed` integer DEFAULT false NOT NULL,
	PRIMARY KEY(`agent`, `rule`),
	FOREIGN KEY (`agent`) REFERENCES `members`(`name`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `columns` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`name` text NOT NULL,
	`color` text NOT NULL,
	`role` text,
	`position` integer NOT NULL,
	`ticket_count` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `columns_role_unique` ON `columns` (`role`);--> statement-breakpoint
CREATE TABLE `comments` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`ticket_id` integer NOT NULL,
	`body` text NOT NULL,
	`author` text NOT NULL,
	`mentions` text NOT NULL,
	`note` integer NOT NULL,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`ticket_id`) REFERENCES `tickets`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `comments_by_ticket` ON `comments` (`ticket_id`);--> statement-breakpoint
CREATE INDEX `comments_with_mentions` ON `comments` (`id`) WHERE mentions <> '[]';--> statement-breakpoint
CREATE TABLE `dependencies` (
	`ticket_id` integer NOT NULL,
	`depends_on_id` integer NOT NULL,
	PRIMARY KEY(`ticket_id`, `depends_on_id`),
	FOREIGN KEY (`ticket_id`) REFERENCES `tickets`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`depends_on_id`) REFERENCES `tickets`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `dependents` ON `dependencies` (`depends_on_id`);--> statement-breakpoint
CREATE TABLE `labels` (
	`id` integer PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`color` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `members` (
	`name` text PRIMARY KEY NOT NULL,
	`display_name` text NOT NULL,
	`kind` text NOT NULL,
	`profile` text
);
--> statement-breakpoint
CREATE TABLE `read_marks` (
	`ticket_id` integer NOT NULL,
	`reader` text NOT NULL,
	`seq` integer NOT NULL,
	PRIMARY KEY(`ticket_id`, `reader`)
);
--> statement-breakpoint
CREATE TABLE `tickets` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`title` text NOT NULL,
	`description` text NOT NULL,
	`acceptance_criteria` text DEFAULT '' NOT NULL,
	`column_id` integer NOT NULL,
	`position` real NOT NULL,
	`priority` text NOT NULL,
	`assignee` text,
	`labels` text NOT NULL,
	`parent_id` integer,
	`scheduled_at` integer,
	`unmerged_commit` text,
	`closing` integer DEFAULT false NOT NULL,
	`created_by` text NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`revision` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `tickets_in_order` ON `tickets` (`column_id`,`position`);--> statement-breakpoint
CREATE INDEX `tickets_by_assignee` ON `tickets` (`assignee`,`column_id`) WHERE assignee is not null;--> statement-breakpoint
CREATE INDEX `tickets_by_title` ON `tickets` (title collate nocase);--> statement-breakpoint
CREATE INDEX `unmerged_tickets` ON `tickets` (`id`) WHERE unmerged_commit is not null;--> statement-breakpoint
CREATE INDEX `tickets_by_parent` ON `tickets` (`parent_id`) WHERE parent_id is not null;--> statement-breakpoint
CREATE INDEX `tickets_by_schedule` ON `tickets` (`column_id`,`scheduled_at`) WHERE scheduled_at is not null;--> statement-breakpoint
CREATE TABLE `unread_mentions` (
	`person` text NOT NULL,
	`ticket_id` integer NOT NULL,
	`comment_id` integer NOT NULL,
	`seq` integer NOT NULL,
	PRIMARY KEY(`person`, `ticket_id`),
	FOREIGN KEY (`ticket_id`) REFERENCES `tickets`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `tiles` (
	`name` text PRIMARY KEY NOT NULL,
	`title` text NOT NULL,
	`posted_state` text NOT NULL,
	`content` text NOT NULL,
	`posted_by` text NOT NULL,
	`state_since` integer NOT NULL,
	`posted_at` integer NOT NULL,
	`stale_at` integer NOT NULL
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
