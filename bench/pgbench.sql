-- The statements of src/store/pg_games.c. One run of this script stands for one request: a create,
-- or one of the :turns turns that follow it.
\set expires 4000000000 + :turn / 1000
\if :turn % (:turns + 1) = 0
  INSERT INTO bridge_games VALUES (gen_random_uuid(), 'playing', 0, 1, 0, :expires,
    '000102030405060708090a0b0c0d0e0f', 'UDUDUDUDUDUD', false) RETURNING id \gset
\else
  SELECT status, stepped, attempts, version, expires_at, salt, bridge, preset
    FROM bridge_games WHERE id = :id \gset
  \set next :version + 1
  UPDATE bridge_games SET status = :status, stepped = :stepped, attempts = :attempts,
    version = :next, expires_at = :expires WHERE id = :id AND version = :version;
\endif
\set turn :turn + 1
