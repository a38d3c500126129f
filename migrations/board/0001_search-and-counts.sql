CREATE VIRTUAL TABLE ticket_search USING fts5(title, description, content=tickets, content_rowid=id, tokenize='unicode61 remove_diacritics 2');
--> statement-breakpoint
CREATE VIRTUAL TABLE comment_search USING fts5(body, content=comments, content_rowid=id, tokenize='unicode61 remove_diacritics 2');
--> statement-breakpoint
CREATE TRIGGER ticket_inserted AFTER INSERT ON tickets BEGIN
  INSERT INTO ticket_search (rowid, title, description) VALUES (new.id, new.title, new.description);
  UPDATE columns SET ticket_count = ticket_count + 1 WHERE id = new.column_id;
END;
--> statement-breakpoint
CREATE TRIGGER ticket_deleted AFTER DELETE ON tickets BEGIN
  INSERT INTO ticket_search (ticket_search, rowid, title, description) VALUES ('delete', old.id, old.title, old.description);
  UPDATE columns SET ticket_count = ticket_count - 1 WHERE id = old.column_id;
END;
--> statement-breakpoint
CREATE TRIGGER ticket_reworded AFTER UPDATE OF title, description ON tickets
WHEN new.title <> old.title OR new.description <> old.description BEGIN
  INSERT INTO ticket_search (ticket_search, rowid, title, description) VALUES ('delete', old.id, old.title, old.description);
  INSERT INTO ticket_search (rowid, title, description) VALUES (new.id, new.title, new.description);
END;
--> statement-breakpoint
CREATE TRIGGER ticket_moved AFTER UPDATE OF column_id ON tickets
WHEN new.column_id <> old.column_id BEGIN
  UPDATE columns SET ticket_count = ticket_count - 1 WHERE id = old.column_id;
  UPDATE columns SET ticket_count = ticket_count + 1 WHERE id = new.column_id;
END;
--> statement-breakpoint
CREATE TRIGGER comment_inserted AFTER INSERT ON comments BEGIN
  INSERT INTO comment_search (rowid, body) VALUES (new.id, new.body);
END;
--> statement-breakpoint
CREATE TRIGGER comment_deleted AFTER DELETE ON comments BEGIN
  INSERT INTO comment_search (comment_search, rowid, body) VALUES ('delete', old.id, old.body);
END;
