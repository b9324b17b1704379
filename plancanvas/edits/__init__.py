"""The person's own edits: from words on the page to a change of the source, and on to a later revision."""
