-- Format 1. These tables are the arena's own; users' queries go to the views.
-- Seats, suits, cards, calls and contracts have the numbers that arena.rules gives them.

CREATE TABLE tournament (
    name TEXT NOT NULL,
    kind TEXT NOT NULL,           -- tournament, comparison or competition
    rules TEXT NOT NULL,          -- JSON
    settings TEXT NOT NULL,       -- JSON: what a resumed run needs in order to play as the first did
    arena_version TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);

-- One version of one bot.
CREATE TABLE entrant (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    version INTEGER NOT NULL,
    content_hash TEXT NOT NULL,
    is_substitute INTEGER NOT NULL,  -- the house bot that takes a disqualified entrant's seats
    disqualified TEXT,               -- the reason
    UNIQUE (name, version)
);

-- A range of boards with one secret and one field. An extension is a new round.
CREATE TABLE round (
    id INTEGER PRIMARY KEY,
    first_board INTEGER NOT NULL,
    last_board INTEGER NOT NULL,
    field TEXT NOT NULL,          -- JSON: entrant ids, in the order that the schedule uses
    commitment TEXT NOT NULL,
    secret TEXT NOT NULL,
    is_revealed INTEGER NOT NULL DEFAULT 0,
    deals_file TEXT,              -- where set, the deals came from this file, and the secret gives only seeds
    began REAL NOT NULL           -- in seconds since 1970
);

CREATE TABLE block (
    id INTEGER PRIMARY KEY,
    round INTEGER NOT NULL REFERENCES round,
    boards INTEGER NOT NULL,
    seconds REAL NOT NULL,
    is_isolated INTEGER NOT NULL,
    stored TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);

-- A hand has bit n set for card n. Deals from a file are here before they are played.
CREATE TABLE deal (
    board INTEGER PRIMARY KEY,
    dealer INTEGER NOT NULL,
    turn_up INTEGER NOT NULL,
    hand_n INTEGER NOT NULL, hand_e INTEGER NOT NULL, hand_s INTEGER NOT NULL, hand_w INTEGER NOT NULL
);

-- One table's four games of a board, summed by chair: all that the ratings need.
-- A comparison has two arms; everything else has arm 0.
CREATE TABLE sitting (
    board INTEGER NOT NULL,
    arm INTEGER NOT NULL,
    entrant_0 INTEGER NOT NULL, entrant_1 INTEGER NOT NULL, entrant_2 INTEGER NOT NULL, entrant_3 INTEGER NOT NULL,
    score_0 INTEGER NOT NULL, score_1 INTEGER NOT NULL, score_2 INTEGER NOT NULL, score_3 INTEGER NOT NULL,
    penalty_0 INTEGER NOT NULL, penalty_1 INTEGER NOT NULL, penalty_2 INTEGER NOT NULL, penalty_3 INTEGER NOT NULL,
    faults_0 INTEGER NOT NULL, faults_1 INTEGER NOT NULL, faults_2 INTEGER NOT NULL, faults_3 INTEGER NOT NULL,
    squares INTEGER NOT NULL,     -- the sum of the sixteen squared scores
    block INTEGER NOT NULL REFERENCES block,
    PRIMARY KEY (board, arm)
) WITHOUT ROWID;

-- A log has the byte (seat << 6 | move) for each move.
CREATE TABLE game (
    board INTEGER NOT NULL,
    arm INTEGER NOT NULL,
    leg INTEGER NOT NULL,
    entrant_n INTEGER NOT NULL, entrant_e INTEGER NOT NULL, entrant_s INTEGER NOT NULL, entrant_w INTEGER NOT NULL,
    contract INTEGER NOT NULL,
    declarers INTEGER NOT NULL,   -- bit n for seat n
    trumps INTEGER,
    tricks_n INTEGER NOT NULL, tricks_e INTEGER NOT NULL, tricks_s INTEGER NOT NULL, tricks_w INTEGER NOT NULL,
    score_n INTEGER NOT NULL, score_e INTEGER NOT NULL, score_s INTEGER NOT NULL, score_w INTEGER NOT NULL,
    call_log BLOB NOT NULL,
    play_log BLOB NOT NULL,
    PRIMARY KEY (board, arm, leg)
) WITHOUT ROWID;

CREATE TABLE fault (
    board INTEGER NOT NULL,
    arm INTEGER NOT NULL,
    leg INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    entrant INTEGER NOT NULL,
    penalty INTEGER NOT NULL,
    kind TEXT NOT NULL,
    move INTEGER NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (board, arm, leg, seat)
) WITHOUT ROWID;

CREATE TABLE note (
    board INTEGER NOT NULL,
    arm INTEGER NOT NULL,
    leg INTEGER NOT NULL,
    move INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (board, arm, leg, move)
) WITHOUT ROWID;

-- What an entrant's processes did in a block. Time is known by request, not by decision.
CREATE TABLE effort (
    block INTEGER NOT NULL REFERENCES block,
    entrant INTEGER NOT NULL REFERENCES entrant,
    games INTEGER NOT NULL,
    spoiled_games INTEGER NOT NULL,
    incidents INTEGER NOT NULL,
    starts INTEGER NOT NULL,
    startup_seconds REAL NOT NULL,
    requests INTEGER NOT NULL,
    decisions INTEGER NOT NULL,
    cpu_seconds REAL NOT NULL,
    wall_seconds REAL NOT NULL,
    slowest_request_seconds REAL NOT NULL,
    slowest_request_decisions INTEGER NOT NULL,
    peak_memory INTEGER NOT NULL,
    PRIMARY KEY (entrant, block)
) WITHOUT ROWID;

-- A game that has been reviewed, and below it what was found. `best` and `price` are the seat's pence.
CREATE TABLE review (
    board INTEGER NOT NULL,
    arm INTEGER NOT NULL,
    leg INTEGER NOT NULL,
    makes INTEGER,                -- under best play from the first lead; null if all passed
    only_ways BLOB NOT NULL,      -- a byte for each move that was the only way to make or beat the contract
    PRIMARY KEY (board, arm, leg)
) WITHOUT ROWID;

CREATE TABLE mistake (
    board INTEGER NOT NULL,
    arm INTEGER NOT NULL,
    leg INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    move INTEGER NOT NULL,
    card INTEGER NOT NULL,
    better TEXT NOT NULL,         -- such as 'S2 HT'
    best INTEGER NOT NULL,
    price INTEGER NOT NULL,
    PRIMARY KEY (board, arm, leg, move)
) WITHOUT ROWID;

CREATE TABLE missed_contract (
    board INTEGER NOT NULL,
    arm INTEGER NOT NULL,
    leg INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    move INTEGER NOT NULL,
    contract INTEGER NOT NULL,
    trumps INTEGER,
    best INTEGER NOT NULL,
    price INTEGER NOT NULL,
    PRIMARY KEY (board, arm, leg, seat)
) WITHOUT ROWID;

-- The rest is for competitions. Times are seconds since 1970.

CREATE TABLE team (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    token_hash TEXT UNIQUE,
    deadline REAL,
    is_withdrawn INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE submission (
    id INTEGER PRIMARY KEY,
    team INTEGER NOT NULL REFERENCES team,
    received REAL NOT NULL,
    content_hash TEXT,
    status TEXT NOT NULL,                -- waiting, accepted or refused
    report TEXT NOT NULL DEFAULT '[]',   -- JSON: the steps of the check
    entrant INTEGER REFERENCES entrant   -- the version that it became
);

-- A bot that would not start, and so sat a round out.
CREATE TABLE absence (
    round INTEGER NOT NULL,
    entrant INTEGER NOT NULL REFERENCES entrant,
    reason TEXT NOT NULL,
    PRIMARY KEY (round, entrant)
);
