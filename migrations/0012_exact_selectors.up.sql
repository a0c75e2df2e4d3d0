-- The keys of a request's labels that are spelt as pair. approval_requests.labels joins each key to
-- its value, so where either holds a colon only the body can say. PostgreSQL cannot read a NUL or a
-- lone surrogate, and no label has one, so those escapes are dropped.
CREATE FUNCTION label_keys(body bytea, pair text) RETURNS text[]
    LANGUAGE sql STABLE
    RETURN ARRAY (
        SELECT key FROM json_each_text(
            regexp_replace(convert_from(body, 'UTF8'), '(\\\\)|\\u(?:0000|[dD][89a-fA-F]..)', '\1', 'g')::json -> 'labels')
        WHERE key || ':' || value = pair);

-- Where a hold's label has several colons, its key. NULL holds every label that is spelt that way.
ALTER TABLE legal_holds ADD label_key text;
ALTER TABLE legal_holds ALTER label_key SET STATISTICS 0;

-- The thread id, the interrupt id and the labels that people see with a mask in them, and so cannot
-- filter by. Only the service can work these out, so NULL asks it to, and hides them all until then.
ALTER TABLE approval_requests ADD masked_names text[] DEFAULT '{}';
ALTER TABLE approval_requests ALTER masked_names DROP DEFAULT, ALTER masked_names SET STATISTICS 0;

UPDATE approval_requests r SET masked_names = NULL
FROM approvals a WHERE (a.workspace_id, a.id) = (r.workspace_id, r.approval_id) AND a.masked;

CREATE INDEX approval_requests_masked_names_unknown ON approval_requests (workspace_id) WHERE masked_names IS NULL;
