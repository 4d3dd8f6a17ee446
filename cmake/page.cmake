# Makes a page into one document. It runs inside embed.cmake, and uses its ESBUILD and READABLE.

# docs/page.md names these too.
set(oldest_browsers safari15.4,chrome104,firefox104)

# Sets VARIABLE to that script or style sheet, with all that it imports.
function(bundle variable entry)
  set(options --bundle --format=iife --charset=utf8 --target=${oldest_browsers} --log-level=warning)
  if(NOT READABLE)
    list(APPEND options --minify)
  endif()
  execute_process(COMMAND "${ESBUILD}" ${entry} ${options} OUTPUT_VARIABLE text
                  COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

# Sets VARIABLE to the source by which a policy allows that text. CMake has no base64 of its own.
function(hash_source variable text)
  string(SHA256 hex "${text}")
  string(TOUPPER ${hex} hex)
  execute_process(COMMAND ${CMAKE_COMMAND} -E echo_append ${hex}
                  COMMAND basenc --base16 --decode
                  COMMAND basenc --base64
                  OUTPUT_VARIABLE base64 OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "'sha256-${base64}'" PARENT_SCOPE)
endfunction()

# make_page(FOLDER EDITION)
#
# Sets `document` and `policy` for the index.html in that folder, which has these marks:
#
#   {STYLES}    the folder's main.css
#   {SCRIPT}    its main.js, if it has one
#   {PLAYER}    the player's picture
#   {EDITION}   the edition of the assets
function(make_page folder edition)
  file(READ ${folder}/index.html document)
  file(READ web/assets/player.svg player)
  string(REPLACE "{PLAYER}" "${player}" document "${document}")
  string(REPLACE "{EDITION}" ${edition} document "${document}")

  bundle(styles ${folder}/main.css)
  hash_source(style_source "${styles}")
  string(REPLACE "{STYLES}" "<style>${styles}</style>" document "${document}")

  set(script_source "'none'")
  if(document MATCHES "[{]SCRIPT[}]")
    bundle(script ${folder}/main.js)
    hash_source(script_source "${script}")
    # Without data-cfasync, Cloudflare's Rocket Loader rewrites the tag, and the script never runs.
    # A module would run too late to set `lang`, which Firefox gives to a screen reader only once.
    set(tag "<script data-cfasync=\"false\">")
    string(REPLACE "{SCRIPT}" "${tag}${script}</script>" document "${document}")
  endif()

  string(CONCAT policy
         "default-src 'none'; script-src ${script_source}; style-src ${style_source}; "
         "img-src 'self'; connect-src 'self'; manifest-src 'self'; base-uri 'none'; "
         "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'")
  set(document "${document}" PARENT_SCOPE)
  set(policy "${policy}" PARENT_SCOPE)
endfunction()
