-- A run that merely reached its end was counted as a success.
UPDATE outcomes SET success = NULL, outcome = json_set(outcome, '$.success', json('null'))
WHERE success
    AND json_extract(outcome, '$.reason') IN ('the client reports that it completed', 'its last call succeeded');
