openapi: 3.1.0
info:
  title: bridge-game
  version: 1.7.0
  description: |
    Cross a bridge of 3 to 20 tiles. On each tile either the upper (`U`) or the lower (`D`) side
    holds. After a fall, retry the same bridge (`R`) or quit (`Q`).

    **The one rule for clients:** send `version` with every move and command. After a timeout or
    any 5xx, send the same bytes again. On a 409, take its `game`, even if its `version` is lower,
    as it is after a backup has been restored. Have one action under way at a time, and ignore
    late replies to one that has been answered.

    An error is this server's only if its `detail` starts with `[ERROR]`. Any other reply that is
    not the game or token that you asked for is a proxy's, so treat it as a timeout.

    The schemas give the clean form of each request. The server also takes these:

    - Any or no `Content-Type`, a chunked body, `Expect: 100-continue` and HTTP/1.0.
    - A UTF-8 byte-order mark, and white space round the JSON. An empty body, or `null`, is `{}`.
    - Member names in any letter case, `null` for an optional member, and spaces round a string.
    - A number written as `3.0`, or as a string of ASCII digits.
    - An upper-case id, a trailing slash, and a query string that names no member of the body.
    - An absolute URL in the place of the path. The path may start with a doubled slash, except for
      the page and `/metrics`.
    - A client that shuts down its sending side after the request. That ends a watcher's wait.

    An unknown member is refused, and so is a compressed body.

    **Forms and text** are for people who use curl, and no operation below lists them.

    - A body of type `application/x-www-form-urlencoded` that begins with a name and `=`, such as
      `size=3&seed=monday`, is the same request as the JSON object of those strings, and gets the same
      error codes. A `+` is a space, and `%XX` is a byte of UTF-8. Any other body is read as JSON, so a
      multipart one is refused.
    - A request whose `Accept` allows `text/plain` and nothing else gets a game, a token or an error as
      text, with the same status. A game is the console's view of it, in English or Korean by
      `Accept-Language`, and then the curl lines that can be pasted next. A new game also gives the lines
      that come back to it and that watch it, and a read of an unfinished game gives the line that watches.
      A watcher gets the view, and the line that waits for the next change. An error begins with `[ERROR]`,
      and gives its example as a form. A 409 adds the game. A game that is over, or is not found, ends
      with the line that starts a new one. The wording may change in any release.
    - Those lines take their address from `Host`, if that is a host name or an IP address, with perhaps
      a port. Otherwise they have `your-server.invalid`. They follow `X-Forwarded-Proto: https`, and
      under `--trust-proxy` they follow `X-Forwarded-Prefix` too.

    A request is checked in this order: route, method, body length, JSON, members and values. A
    create is then checked for the rate and the capacity. Any other request is checked for its game,
    its version and the game's status. A game that reaches version 2,147,483,647 takes no more turns.

    `HEAD` works wherever `GET` does, and `OPTIONS` answers any CORS preflight with a 204. An unknown
    path gets a `Problem` with status 404, and a method that a path does not take one with 405.
    Headers that are too large get a 431.
    A browser that opens an unknown path, and so asks for HTML, gets a page instead.

    **The base URL** is `.`, which means the folder that this file was fetched from. A generated
    client, or a tool that has a saved copy, must be given the real one: `http://localhost:8080`, say,
    or `https://example.com/bridge` behind a proxy's prefix. The option is usually named `baseUrl` or
    `basePath`. To generate only what a front end needs, keep the tags `games` and `watching`.

    Later releases may add reply members and error codes, but never a game `status`. An optional
    member of a reply is absent, never null.
  license:
    name: MIT
    identifier: MIT
servers:
  - url: .
    description: The server that this file came from
security: []
tags:
  - name: games
    description: Playing
  - name: watching
    description: Letting others follow a game
  - name: service
    description: The probes, the metrics and this description, which no front end needs
  - name: page
    description: The pages and their files, which no front end needs
paths:
  /games:
    parameters:
      - $ref: "#/components/parameters/AcceptLanguage"
    post:
      operationId: createGame
      tags: [games]
      summary: Start a game
      description: Sending this twice makes a second, harmless game.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/NewGame" }
            example: { size: 3 }
      responses:
        "201":
          description: The new game
          headers:
            Location:
              description: "`/games/<id>`, after a trusted proxy's `X-Forwarded-Prefix` if there is one"
              required: true
              schema: { type: string, pattern: "^(/[^/]+)*/games/[0-9a-f]{32}$" }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Game" }
              examples:
                new: { $ref: "#/components/examples/New" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "429": { $ref: "#/components/responses/RateLimited" }
        "500": { $ref: "#/components/responses/InternalError" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /games/{id}:
    parameters:
      - $ref: "#/components/parameters/Id"
      - $ref: "#/components/parameters/AcceptLanguage"
    get:
      operationId: getGame
      tags: [games]
      summary: Read a game
      description: Reading does not extend the game's life.
      responses:
        "200": { $ref: "#/components/responses/CurrentGame" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "500": { $ref: "#/components/responses/InternalError" }
        "503": { $ref: "#/components/responses/Unavailable" }
    delete:
      operationId: deleteGame
      tags: [games]
      summary: Delete a game
      description: Sending this twice gets a 404.
      responses:
        "204":
          description: The game is gone
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "500": { $ref: "#/components/responses/InternalError" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /games/{id}/moves:
    parameters:
      - $ref: "#/components/parameters/Id"
      - $ref: "#/components/parameters/AcceptLanguage"
    post:
      operationId: move
      tags: [games]
      summary: Step onto the next tile
      description: Allowed while `playing`. A fall is a 200 too.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/MoveRequest" }
            example: { move: U, version: 0 }
      responses:
        "200": { $ref: "#/components/responses/CurrentGame" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "500": { $ref: "#/components/responses/InternalError" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /games/{id}/retry:
    parameters:
      - $ref: "#/components/parameters/Id"
      - $ref: "#/components/parameters/AcceptLanguage"
    post:
      operationId: retryOrQuit
      tags: [games]
      summary: Retry or quit after a fall
      description: |
        Allowed while `fell`. `R` keeps the bridge, clears the map and adds an attempt. `Q` ends the
        game and keeps the map. No body, or no `command`, means `R`.
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/CommandRequest" }
            example: { command: R, version: 2 }
      responses:
        "200": { $ref: "#/components/responses/CurrentGame" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "500": { $ref: "#/components/responses/InternalError" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /games/{id}/watch:
    parameters:
      - $ref: "#/components/parameters/Id"
      - $ref: "#/components/parameters/AcceptLanguage"
    post:
      operationId: createWatchToken
      tags: [watching]
      summary: Get a token that lets others watch
      description: |
        The game does not change. A token works on every server of the store, and ends with its
        game. It gives no way to play, to delete, or to learn the id.
      responses:
        "200":
          description: A new token. Earlier ones go on working.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/WatchToken" }
              example: { token: q3Jx0mW7cT9fKp2LzVb8YhN5sRd1GuE4aXo6iBw_Mt-CjHn0yPk7vQe2SlZf9UgA3rDc5OIb1xw }
        "400": { $ref: "#/components/responses/BadRequest" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "500": { $ref: "#/components/responses/InternalError" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /watch/{token}:
    get:
      operationId: watchGame
      tags: [watching]
      summary: Read a game, or wait for it to change
      description: A watcher sees only committed states, and may skip some.
      parameters:
        - name: token
          in: path
          required: true
          schema: { type: string }
          example: q3Jx0mW7cT9fKp2LzVb8YhN5sRd1GuE4aXo6iBw_Mt-CjHn0yPk7vQe2SlZf9UgA3rDc5OIb1xw
        - name: after
          in: query
          description: |
            The version that the watcher knows. The reply comes as soon as the game's is another, or
            else once `wait` is over.
          schema: { type: integer, format: int32, minimum: 0 }
        - name: wait
          in: query
          description: |
            The longest wait for `after`, in seconds. Keep it a few seconds below your client's own
            timeout. A number above 25 means 25.
          schema: { type: integer, format: int32, minimum: 1, default: 25 }
        - $ref: "#/components/parameters/AcceptLanguage"
      responses:
        "200":
          description: The game as its player sees it, less `id`
          content:
            application/json:
              schema: { $ref: "#/components/schemas/WatchedGame" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "500": { $ref: "#/components/responses/InternalError" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /healthz:
    get:
      operationId: getHealth
      tags: [service]
      summary: Whether the server is up
      responses:
        "200": { $ref: "#/components/responses/Healthy" }
        "413": { $ref: "#/components/responses/TooLarge" }
  /readyz:
    get:
      operationId: getReadiness
      tags: [service]
      summary: Whether the store can be written
      responses:
        "200": { $ref: "#/components/responses/Healthy" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /metrics:
    get:
      operationId: getMetrics
      tags: [service]
      summary: Prometheus metrics
      description: This path is unknown unless the server has `--metrics`.
      responses:
        "200":
          description: The Prometheus text format
          content:
            text/plain:
              schema: { type: string }
              example: "bridge_games_live 3\n"
        "413": { $ref: "#/components/responses/TooLarge" }
        "500": { $ref: "#/components/responses/InternalError" }
  /openapi.yaml:
    get:
      operationId: getOpenApi
      tags: [service]
      summary: This description
      responses:
        "200":
          description: This file
          content:
            application/yaml:
              schema: { type: string }
              example: "openapi: 3.1.0\n"
        "413": { $ref: "#/components/responses/TooLarge" }
  /:
    get:
      operationId: getPage
      tags: [page]
      summary: The page to play on
      description: |
        A request that accepts only `text/plain` gets a short welcome in text instead, and so do curl,
        wget, HTTPie, xh and PowerShell unless they ask for `text/html`. `/index.html` is always the page.
      responses:
        "200": { $ref: "#/components/responses/Page" }
        "304": { $ref: "#/components/responses/SamePage" }
        "413": { $ref: "#/components/responses/TooLarge" }
  /docs:
    get:
      operationId: getDocs
      tags: [page]
      summary: A page on which to try this API
      responses:
        "200": { $ref: "#/components/responses/Page" }
        "304": { $ref: "#/components/responses/SamePage" }
        "413": { $ref: "#/components/responses/TooLarge" }
  /assets/{name}:
    get:
      operationId: getAsset
      tags: [page]
      summary: An icon or the manifest of the page
      description: The names belong to the page, and may change with it.
      parameters:
        - { name: name, in: path, required: true, schema: { type: string }, example: icon-192.png }
      responses:
        "200": { $ref: "#/components/responses/Asset" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
  /assets/{edition}/{name}:
    get:
      operationId: getLastingAsset
      tags: [page]
      summary: The same file, at an address that a browser may cache for good
      description: The edition is a hash of all those files. Any other than the server's own gets a 404.
      parameters:
        - { name: edition, in: path, required: true, schema: { type: string }, example: 0f8c1c5a9b7e }
        - { name: name, in: path, required: true, schema: { type: string }, example: icon-192.png }
      responses:
        "200": { $ref: "#/components/responses/Asset" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
components:
  parameters:
    Id:
      name: id
      in: path
      required: true
      schema: { type: string, pattern: "^[0-9a-f]{32}$" }
      example: 0f8c1c5a9b7e4d2a8c3b6e1f7a9d4c20
    AcceptLanguage:
      name: Accept-Language
      in: header
      description: An error's `detail` is in Korean if this ranks `ko` above `en`, and otherwise in English.
      schema: { type: string }
      example: en
  headers:
    ContentLanguage:
      description: The language of `detail`. It is `ko` when `Accept-Language` ranks that above `en`.
      required: true
      schema: { type: string, pattern: "^(en|ko)$" }
    RetryAfter:
      description: The seconds to wait
      required: true
      schema: { type: integer, minimum: 1 }
  schemas:
    Side:
      type: string
      enum: [U, D]
      description: A move, to the upper or the lower side. Upper case only.
    Command:
      type: string
      enum: [R, Q]
      description: Retry or quit. Upper case only.
    Status:
      type: string
      enum: [playing, fell, won, quit]
      description: A game's state. No release will add another.
    Version:
      type: integer
      format: int32
      minimum: 0
      description: |
        Starts at 0, and grows by 1 with each move or command. In a request it is the version that
        the client last saw. If that is current, the request applies. If it is one behind and the
        action is the one last applied, the reply is the current game and nothing changes. Anything
        else gets 409 `stale_version`. Without it, the request applies.
    NewGame:
      type: object
      description: In every request, `null` means the same as leaving an optional member out.
      properties:
        size:
          type: [integer, "null"]
          minimum: 3
          maximum: 20
          description: The number of tiles. Required unless `bridge` is given, and must then agree.
        seed:
          type: [string, "null"]
          minLength: 1
          maxLength: 64
          description: |
            On one store, the same `size` and `seed` always give the same bridge and `commitment`.
            It is any text without control characters. Seeds are compared after case folding with
            NFKC, and without invisible characters. A whole number up to 2^53 counts as its digits.
            It cannot be given with `bridge`.
        bridge:
          type: [string, "null"]
          pattern: "^[UD]{3,20}$"
          description: The sides that hold. Only for a server started with `--allow-preset`.
    MoveRequest:
      type: object
      required: [move]
      properties:
        move: { $ref: "#/components/schemas/Side" }
        version:
          type: [integer, "null"]
          format: int32
          minimum: 0
          description: The `Version` that the client last saw. Without it, the request applies.
    CommandRequest:
      type: object
      properties:
        command:
          oneOf: [{ $ref: "#/components/schemas/Command" }, { type: "null" }]
        version:
          type: [integer, "null"]
          format: int32
          minimum: 0
          description: The `Version` that the client last saw. Without it, the request applies.
    Step:
      type: object
      required: [move, safe]
      properties:
        move: { $ref: "#/components/schemas/Side" }
        safe: { type: boolean, description: Whether that side held }
    Reveal:
      type: object
      description: What the commitment was made from. Only a `won` or `quit` game has it.
      required: [bridge, salt]
      properties:
        bridge: { type: string, pattern: "^[UD]{3,20}$" }
        salt: { type: string, pattern: "^[0-9a-f]{32}$" }
    WatchedGame:
      type: object
      description: A game without its `id`
      required: [size, status, success, attempts, map, steps, version, commitment, expires_at]
      properties:
        size: { type: integer, minimum: 3, maximum: 20 }
        status: { $ref: "#/components/schemas/Status" }
        success:
          type: boolean
          description: True exactly when `status` is `won`. It is about the game, not the request.
        attempts: { type: integer, minimum: 1 }
        map:
          type: array
          description: |
            The upper row, then the lower, for the tiles stepped on in this attempt: `O` held, `X`
            broke, and a space was not chosen.
          minItems: 2
          maxItems: 2
          items: { type: string, pattern: "^\\[ ([OX ]( \\| [OX ])*)? \\]$" }
        steps:
          type: array
          description: The map as data
          maxItems: 20
          items: { $ref: "#/components/schemas/Step" }
        version: { $ref: "#/components/schemas/Version" }
        commitment:
          type: string
          pattern: "^[0-9a-f]{64}$"
          description: The SHA-256 of the text `SALT:BRIDGE`, which proves the bridge fixed.
        expires_at:
          type: string
          format: date-time
          description: When the game will be gone, unless it changes first. Whole seconds, in UTC.
        falls:
          type: array
          description: |
            The tile, counted from 1, on which each attempt ended, oldest first. It keeps the first
            24. It is absent if the game fell under a release that did not record falls.
          maxItems: 24
          items: { type: integer, minimum: 1, maximum: 20 }
        seeded:
          type: boolean
          description: Present, and true, if the bridge came from a `seed`.
        preset:
          type: boolean
          description: Present, and true, if the client chose the bridge.
        reveal: { $ref: "#/components/schemas/Reveal" }
    Game:
      allOf:
        - $ref: "#/components/schemas/WatchedGame"
        - type: object
          required: [id]
          properties:
            id:
              type: string
              pattern: "^[0-9a-f]{32}$"
              description: Whoever has it can play, so keep it secret.
    WatchToken:
      type: object
      required: [token]
      properties:
        token: { type: string, pattern: "^[A-Za-z0-9_-]+$" }
    Problem:
      type: object
      description: An error, as in RFC 9457
      required: [title, status, code, detail]
      properties:
        title: { type: string }
        status: { type: integer }
        code:
          type: string
          description: What to branch on. Each response lists its codes; later releases may add more.
        detail:
          type: string
          pattern: "^\\[ERROR\\] "
          description: The cause, for people, in English or Korean
        example:
          type: object
          additionalProperties: true
          description: A correct body for the route. A 400 from a route that takes a body has it.
        game:
          $ref: "#/components/schemas/Game"
          description: The current game. Every 409 has it.
    Health:
      type: object
      required: [status]
      properties:
        status: { type: string }
  examples:
    New:
      summary: Before the first move
      value:
        id: 0f8c1c5a9b7e4d2a8c3b6e1f7a9d4c20
        size: 3
        status: playing
        success: false
        attempts: 1
        map: ["[  ]", "[  ]"]
        steps: []
        version: 0
        commitment: aee8dba4430c2ec1649fa686a1f799a0cedf9d163d2ca8b29c9e60a2c7a896bd
        expires_at: "2027-01-01T12:00:00Z"
        falls: []
    Fell:
      summary: After a fall on the second tile
      value:
        id: 0f8c1c5a9b7e4d2a8c3b6e1f7a9d4c20
        size: 3
        status: fell
        success: false
        attempts: 1
        map: ["[ O | X ]", "[   |   ]"]
        steps: [{ move: U, safe: true }, { move: U, safe: false }]
        version: 2
        commitment: aee8dba4430c2ec1649fa686a1f799a0cedf9d163d2ca8b29c9e60a2c7a896bd
        expires_at: "2027-01-01T12:00:05Z"
        falls: [2]
    Won:
      summary: Across, at the second attempt
      value:
        id: 0f8c1c5a9b7e4d2a8c3b6e1f7a9d4c20
        size: 3
        status: won
        success: true
        attempts: 2
        map: ["[ O |   |   ]", "[   | O | O ]"]
        steps: [{ move: U, safe: true }, { move: D, safe: true }, { move: D, safe: true }]
        version: 6
        commitment: aee8dba4430c2ec1649fa686a1f799a0cedf9d163d2ca8b29c9e60a2c7a896bd
        expires_at: "2027-01-01T12:00:12Z"
        falls: [2]
        reveal: { bridge: UDD, salt: "000102030405060708090a0b0c0d0e0f" }
  responses:
    Page:
      description: One document with its script and styles, in gzip if `Accept-Encoding` allows that
      content:
        text/html:
          schema: { type: string }
          example: "<!doctype html>\n"
    SamePage:
      description: "`If-None-Match` has the page's `ETag`."
    Asset:
      description: The file
      content:
        image/svg+xml: { schema: { type: string }, example: "<svg/>\n" }
        image/png: {}
        application/manifest+json: { schema: { type: object }, example: { name: Cross the Bridge } }
    CurrentGame:
      description: The game as it now stands
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Game" }
          examples:
            fell: { $ref: "#/components/examples/Fell" }
            won: { $ref: "#/components/examples/Won" }
    Healthy:
      description: It is
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Health" }
          example: { status: ok }
    BadRequest:
      description: |
        Nothing changed. `invalid_json`, `unknown_member`, `invalid_size`, `invalid_move`,
        `invalid_command`, `invalid_version`, `invalid_wait`, `invalid_seed`, `invalid_bridge` or
        `preset_disabled`.
      headers:
        Content-Language: { $ref: "#/components/headers/ContentLanguage" }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          example:
            title: Bad Request
            status: 400
            code: invalid_size
            detail: '[ERROR] The bridge length must be a number from 3 to 20. A correct body: {"size": 3}'
            example: { size: 3 }
    NotFound:
      description: |
        `game_not_found` for an unknown, malformed, deleted or expired id or token.
        `route_not_found` for an unknown path.
      headers:
        Content-Language: { $ref: "#/components/headers/ContentLanguage" }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          example:
            title: Not Found
            status: 404
            code: game_not_found
            detail: "[ERROR] There is no such game. It may have expired or been deleted."
    Conflict:
      description: |
        Nothing changed, and `game` is the current game. `stale_version`, `retry_required` for a
        move while `fell`, `not_fallen` for a command while `playing`, or `game_over`.
      headers:
        Content-Language: { $ref: "#/components/headers/ContentLanguage" }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          example:
            title: Conflict
            status: 409
            code: retry_required
            detail: '[ERROR] You fell. Before moving, POST /games/{id}/retry with {"command": "R"} to retry, or "Q" to quit.'
            game:
              id: 0f8c1c5a9b7e4d2a8c3b6e1f7a9d4c20
              size: 3
              status: fell
              success: false
              attempts: 1
              map: ["[ O | X ]", "[   |   ]"]
              steps: [{ move: U, safe: true }, { move: U, safe: false }]
              version: 2
              commitment: aee8dba4430c2ec1649fa686a1f799a0cedf9d163d2ca8b29c9e60a2c7a896bd
              expires_at: "2027-01-01T12:00:05Z"
              falls: [2]
    TooLarge:
      description: "`body_too_large`: the body is over 4 KiB."
      headers:
        Content-Language: { $ref: "#/components/headers/ContentLanguage" }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          example:
            title: Content Too Large
            status: 413
            code: body_too_large
            detail: "[ERROR] The body must be at most 4096 bytes."
    RateLimited:
      description: "`rate_limited`: this address has started too many games in one minute."
      headers:
        Content-Language: { $ref: "#/components/headers/ContentLanguage" }
        Retry-After: { $ref: "#/components/headers/RetryAfter" }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          example:
            title: Too Many Requests
            status: 429
            code: rate_limited
            detail: "[ERROR] Too many new games from this address in one minute (--create-rate). Try again later."
    InternalError:
      description: "`internal_error`: out of memory and the like. Send the same request again."
      headers:
        Content-Language: { $ref: "#/components/headers/ContentLanguage" }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          example:
            title: Internal Server Error
            status: 500
            code: internal_error
            detail: "[ERROR] The server ran out of memory. Send the same request again."
    Unavailable:
      description: |
        `server_full`: there is no room for a new game, or for another waiting watcher.
        `store_unavailable`: the change may or may not have landed, so send the same request again.
      headers:
        Content-Language: { $ref: "#/components/headers/ContentLanguage" }
        Retry-After: { $ref: "#/components/headers/RetryAfter" }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          example:
            title: Service Unavailable
            status: 503
            code: store_unavailable
            detail: "[ERROR] The game store is unavailable. Send the same request again."
