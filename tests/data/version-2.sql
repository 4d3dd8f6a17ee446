-- The games of version-2.json in PostgreSQL's format version 2. Every release must open them.
CREATE TABLE bridge_format (version integer NOT NULL, secret text NOT NULL);
INSERT INTO bridge_format VALUES (2, '000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f');
CREATE TABLE bridge_games (id uuid PRIMARY KEY, status text NOT NULL, stepped integer NOT NULL,
  attempts integer NOT NULL, version integer NOT NULL, expires_at bigint NOT NULL,
  salt text NOT NULL, bridge text NOT NULL, preset boolean NOT NULL,
  seeded boolean NOT NULL DEFAULT false, falls text NOT NULL DEFAULT '');
CREATE INDEX ON bridge_games (expires_at);
INSERT INTO bridge_games VALUES
  ('7da67791af992a13be33ef8d0d90e152', 'playing', 1, 2, 5, 3798203246, '3047e687987cc422b70959f77e187d22', 'UDUDDUDUUD', false, true, '3'),
  ('addd3668ba96ef4f6677be276461cafc', 'fell', 3, 2, 6, 3798203246, '3fa4d2eddf38d1452bc806e442794fa3', 'UDDU', true, false, '2,3'),
  ('728a9ebb069f6e8a8d86e516d96714b5', 'playing', 0, 1, 0, 3798203246, 'c52a3356c85fc39477b90817e6900156', 'UDD', true, false, ''),
  ('faf43fcf787c6e78440304e26afa4274', 'won', 20, 27, 116, 3798203246, '9f87c166e161570ce66d66b383db4bd4', 'UUUUUUUUUUUUUUUUUUUU', true, false, '20,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2'),
  ('6759593da44b380efd0a9bafef7fa9e8', 'quit', 2, 1, 3, 3798203246, '8ada7fe0e948353bb5be55234abcde33', 'DDD', true, false, '2'),
  ('40023a9b47e92cb891c83a1a6f329767', 'playing', 1, 2, 3, 3798203246, 'ffa35d7623778fc341cc48cc90af4bc2', 'UUU', true, false, '');
