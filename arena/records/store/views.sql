-- The views that users query. `docs/analysis.md` describes them, and their columns are a promise.
-- They are plain SQL, so that any program that reads SQLite can use them.

CREATE VIEW bots AS
SELECT id,
    CASE WHEN EXISTS (SELECT 1 FROM entrant AS later WHERE later.name = entrant.name AND later.version > 1)
        THEN name || ' v' || version ELSE name END AS bot,
    version, content_hash, role = 'substitute' AS is_substitute, disqualified, params, role
FROM entrant;

CREATE VIEW hands AS
SELECT board, seat_name.name AS seat, substr('NESW', dealer + 1, 1) AS dealer,
    (SELECT group_concat(
        CASE WHEN (CASE seat WHEN 0 THEN hand_n WHEN 1 THEN hand_e WHEN 2 THEN hand_s ELSE hand_w END) >> card & 1
            THEN substr(card_name.name, 2) ELSE '' END || CASE WHEN place IN (13, 26, 39) THEN '.' ELSE '' END, '')
        FROM card_name) AS hand
FROM deal CROSS JOIN seat_name
WHERE EXISTS (SELECT 1 FROM game WHERE game.board = deal.board);

CREATE VIEW games AS
SELECT board, arm, leg,
    (SELECT bot FROM bots WHERE id = entrant_n) AS north,
    (SELECT bot FROM bots WHERE id = entrant_e) AS east,
    (SELECT bot FROM bots WHERE id = entrant_s) AS south,
    (SELECT bot FROM bots WHERE id = entrant_w) AS west,
    substr('NESW', dealer + 1, 1) AS dealer,
    (SELECT name FROM card_name WHERE card = turn_up) AS turn_up,
    (SELECT name FROM contract_name WHERE contract_name.contract = game.contract) AS contract,
    nullif(substr('N', 1, declarers & 1) || substr('E', 1, declarers & 2)
        || substr('S', 1, declarers & 4) || substr('W', 1, declarers & 8), '') AS declarers,
    substr('SHDC', trumps + 1, 1) AS trumps,
    CASE WHEN declarers THEN (declarers & 1) * tricks_n + (declarers >> 1 & 1) * tricks_e
        + (declarers >> 2 & 1) * tricks_s + (declarers >> 3) * tricks_w END AS tricks,
    CASE WHEN declarers & 1 THEN score_n WHEN declarers & 2 THEN score_e
        WHEN declarers & 4 THEN score_s WHEN declarers & 8 THEN score_w END > 0 AS made,
    score_n, score_e, score_s, score_w
FROM game JOIN deal USING (board);

CREATE VIEW seats AS
SELECT game.board, game.arm, game.leg, seat_name.name AS seat,
    (SELECT bot FROM bots WHERE id = CASE seat_name.seat
        WHEN 0 THEN entrant_n WHEN 1 THEN entrant_e WHEN 2 THEN entrant_s ELSE entrant_w END) AS bot,
    (SELECT name FROM contract_name WHERE contract_name.contract = game.contract) AS contract,
    CASE WHEN NOT declarers THEN 'all_passed' WHEN NOT declarers >> seat_name.seat & 1 THEN 'defender'
        WHEN declarers & (declarers - 1) THEN 'partner' ELSE 'caller' END AS role,
    CASE seat_name.seat WHEN 0 THEN tricks_n WHEN 1 THEN tricks_e WHEN 2 THEN tricks_s ELSE tricks_w END AS tricks,
    CASE seat_name.seat WHEN 0 THEN score_n WHEN 1 THEN score_e WHEN 2 THEN score_s ELSE score_w END AS score,
    coalesce(penalty, 0) AS penalty, kind AS fault
FROM game CROSS JOIN seat_name
LEFT JOIN fault ON (fault.board, fault.arm, fault.leg, fault.seat) = (game.board, game.arm, game.leg, seat_name.seat);

CREATE VIEW calls AS
SELECT board, arm, leg, place AS number, substr('NESW', seat + 1, 1) AS seat,
    (SELECT bot FROM bots WHERE id = CASE seat
        WHEN 0 THEN entrant_n WHEN 1 THEN entrant_e WHEN 2 THEN entrant_s ELSE entrant_w END) AS bot,
    (SELECT name FROM call_name WHERE call = move) AS call
FROM game CROSS JOIN card_name CROSS JOIN log_byte
WHERE place <= length(call_log) AND byte = substr(call_log, place, 1);

CREATE VIEW plays AS
SELECT board, arm, leg, place AS number, (place + 3) / 4 AS trick, substr('NESW', seat + 1, 1) AS seat,
    (SELECT bot FROM bots WHERE id = CASE seat
        WHEN 0 THEN entrant_n WHEN 1 THEN entrant_e WHEN 2 THEN entrant_s ELSE entrant_w END) AS bot,
    substr('SHDC', move / 13 + 1, 1) || substr('23456789TJQKA', move % 13 + 1, 1) AS card
FROM game CROSS JOIN card_name CROSS JOIN log_byte
WHERE place <= length(play_log) AND byte = substr(play_log, place, 1);

CREATE VIEW faults AS
SELECT board, arm, leg, substr('NESW', seat + 1, 1) AS seat, bot, kind, penalty, move, detail
FROM fault JOIN bots ON id = entrant;

CREATE VIEW notes AS
SELECT board, arm, leg, substr('NESW', seat + 1, 1) AS seat,
    (SELECT bot FROM bots WHERE id = CASE seat
        WHEN 0 THEN entrant_n WHEN 1 THEN entrant_e WHEN 2 THEN entrant_s ELSE entrant_w END) AS bot,
    move, text
FROM note JOIN game USING (board, arm, leg);

CREATE VIEW metrics AS
SELECT board, arm, leg, substr('NESW', seat + 1, 1) AS seat,
    (SELECT bot FROM bots WHERE id = CASE seat
        WHEN 0 THEN entrant_n WHEN 1 THEN entrant_e WHEN 2 THEN entrant_s ELSE entrant_w END) AS bot,
    move,
    CASE WHEN move < length(call_log) THEN 'call'
        WHEN move = length(call_log) AND (SELECT contract_name.name IN ('abundance', 'declared_abundance')
            FROM contract_name WHERE contract_name.contract = game.contract) THEN 'trumps'
        ELSE 'card' END AS kind,
    name, value
FROM metric JOIN game USING (board, arm, leg);

CREATE VIEW thinking AS
SELECT block, bot, starts, startup_seconds, requests, decisions, cpu_seconds, wall_seconds,
    slowest_request_seconds, slowest_request_decisions, peak_memory
FROM effort JOIN bots ON id = entrant;

CREATE VIEW reviews AS
SELECT board, arm, leg, makes FROM review;

CREATE VIEW mistakes AS
SELECT board, arm, leg, substr('NESW', seat + 1, 1) AS seat,
    (SELECT bot FROM bots WHERE id = CASE mistake.seat
        WHEN 0 THEN entrant_n WHEN 1 THEN entrant_e WHEN 2 THEN entrant_s ELSE entrant_w END
        AND NOT EXISTS (SELECT 1 FROM fault WHERE fault.move <= mistake.move
            AND (fault.board, fault.arm, fault.leg, fault.seat) = (game.board, game.arm, game.leg, mistake.seat))
    ) AS bot,
    move,
    (move - length(call_log) - (SELECT name IN ('abundance', 'declared_abundance')
        FROM contract_name WHERE contract_name.contract = game.contract)) / 4 + 1 AS trick,
    (SELECT name FROM card_name WHERE card_name.card = mistake.card) AS card,
    better, best, price
FROM mistake JOIN game USING (board, arm, leg);

CREATE VIEW missed_contracts AS
SELECT board, arm, leg, substr('NESW', seat + 1, 1) AS seat,
    (SELECT bot FROM bots WHERE id = CASE seat
        WHEN 0 THEN entrant_n WHEN 1 THEN entrant_e WHEN 2 THEN entrant_s ELSE entrant_w END) AS bot,
    move,
    (SELECT name FROM contract_name WHERE contract_name.contract = missed.contract) AS contract,
    substr('SHDC', missed.trumps + 1, 1) AS trumps,
    best, price
FROM missed_contract AS missed JOIN game USING (board, arm, leg);
