-- What has been found out about a lesson, whichever file holds it. Hooks never write lessons.md.
-- `status` is one of lesson.Status, or 'proven'. Several can hold at once.
CREATE TABLE statuses (
    lesson TEXT NOT NULL,
    status TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (lesson, status)
) WITHOUT ROWID;

INSERT INTO statuses
SELECT lesson, 'proven', 'It has been followed in five sessions or more.' FROM standing WHERE standing = 'proven'
UNION ALL
SELECT lesson, 'retired', 'Its failing form now succeeds.' FROM standing WHERE standing != 'proven';

DROP TABLE standing;
