-- For each of tools that is in a namespace, its name without that. Freezes and filters go by both.
ALTER TABLE approvals ADD bare_tools text[];
