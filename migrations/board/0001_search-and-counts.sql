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
--> statement-breakpoint
CREATE VIRTUAL TABLE lesson_search USING fts5(terms, content=lessons, content_rowid=id, tokenize='ascii');
--> statement-breakpoint
CREATE TRIGGER lesson_inserted AFTER INSERT ON lessons WHEN new.state = 'accepted' BEGIN
  INSERT INTO lesson_search (rowid, terms) VALUES (new.id, new.terms);
END;
--> statement-breakpoint
CREATE TRIGGER lesson_deleted AFTER DELETE ON lessons WHEN old.state = 'accepted' BEGIN
  INSERT INTO lesson_search (lesson_search, rowid, terms) VALUES ('delete', old.id, old.terms);
END;
--> statement-breakpoint
CREATE TRIGGER lesson_revised AFTER UPDATE OF terms, state ON lessons
WHEN new.terms <> old.terms OR new.state <> old.state BEGIN
  INSERT INTO lesson_search (lesson_search, rowid, terms) SELECT 'delete', old.id, old.terms WHERE old.state = 'accepted';
  INSERT INTO lesson_search (rowid, terms) SELECT new.id, new.terms WHERE new.state = 'accepted';
END;
--> statement-breakpoint
CREATE VIRTUAL TABLE cycle_search USING fts5(text, words, content=cycles, content_rowid=id, tokenize='unicode61 remove_diacritics 2');
--> statement-breakpoint
CREATE TRIGGER cycle_inserted AFTER INSERT ON cycles BEGIN
  INSERT INTO cycle_search (rowid, text, words) VALUES (new.id, new.text, new.words);
END;
--> statement-breakpoint
CREATE TRIGGER cycle_deleted AFTER DELETE ON cycles BEGIN
  INSERT INTO cycle_search (cycle_search, rowid, text, words) VALUES ('delete', old.id, old.text, old.words);
END;
--> statement-breakpoint
CREATE TRIGGER cycle_reworded AFTER UPDATE OF text, words ON cycles BEGIN
  INSERT INTO cycle_search (cycle_search, rowid, text, words) VALUES ('delete', old.id, old.text, old.words);
  INSERT INTO cycle_search (rowid, text, words) VALUES (new.id, new.text, new.words);
END;
