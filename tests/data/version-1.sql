-- The games of version-1.json in PostgreSQL's format version 1. Every release must open them.
CREATE TABLE bridge_format (version integer NOT NULL);
INSERT INTO bridge_format VALUES (1);
CREATE TABLE bridge_games (id uuid PRIMARY KEY, status text NOT NULL, stepped integer NOT NULL,
  attempts integer NOT NULL, version integer NOT NULL, expires_at bigint NOT NULL,
  salt text NOT NULL, bridge text NOT NULL, preset boolean NOT NULL);
CREATE INDEX ON bridge_games (expires_at);
INSERT INTO bridge_games VALUES
  ('d96ac011ee749ca671439bc95b1e5cd2', 'playing', 0, 1, 0, 3798179986, '8202573bcd84c0442be5395affd8f0eb', 'UDD', true),
  ('2de59ba519894169bf862ecdd0229623', 'playing', 2, 2, 4, 3798179986, '7b562d03c8e558c800bc59784cbb0f6a', 'UDDU', true),
  ('9eb454cb6b924a556c7ac7bd1bad8547', 'fell', 2, 1, 2, 3798179986, 'eb93c1f73a295041e5e6a80a068d5d1a', 'UDD', true),
  ('6f78d7c3023f719c55587d3075845406', 'won', 20, 2, 22, 3798179986, '57f083921c2644842d50fdb5259768c8', 'UDUDUDUDUDUDUDUDUDUD', true),
  ('53c61a8adca2e424e33ef6cdf0da247c', 'quit', 2, 1, 3, 3798179986, 'd97bdab740f73328af329bcc72d3317e', 'DDD', true),
  ('75ee4d2865ace69292868859f6902fe6', 'playing', 0, 2, 2, 3798179986, '8affc89853b89887fe4319a0506d65dc', 'UUU', true),
  ('eba5a15ab8605ffb857af800423871f2', 'playing', 0, 1, 0, 3798179986, '8ef8e0a1b15a6666cbb82e4d0e3fb3dd', 'UUUDDDD', false);
