# Every file named *_test.c or *.test.js under tests is a test; none is listed here. A test's name is
# its folder and its file, as in api/game.
#
# A C test in tests/api or tests/store runs on each store, and any other runs once in each build.
# A JavaScript test may have these marks, each on its own line:
#
#   // Needs: WORD...        It is skipped without those programs or paths. support/needs explains
#                            --root, --conda and --node-20.
#   // Slow.                 A plain scripts/test skips it.
#   // Release build only.   It does not run again under the sanitizers.
require_library(cmocka cmocka)
require_library(curl libcurl)
set(BRIDGE_CASES "" CACHE FILEPATH "More games for tests/cli/cases_test.c to play")
set(replies ${CMAKE_CURRENT_BINARY_DIR}/replies)
set(races ${CMAKE_CURRENT_BINARY_DIR}/races)

add_library(support STATIC support/http.c support/process.c support/test.c)
target_include_directories(support PUBLIC support)
target_link_libraries(support PUBLIC cli PkgConfig::cmocka PkgConfig::curl)

# The executable again, on a store that always defers.
add_library(deferring OBJECT support/deferring_store.c)
target_link_libraries(deferring PUBLIC store)
target_link_options(deferring INTERFACE LINKER:--wrap=store_open)
add_executable(bridge-game-deferring)
target_link_libraries(bridge-game-deferring PRIVATE main deferring)

# And on a disk that can be made to hang.
add_executable(bridge-game-hanging support/hanging_disk.c)
target_link_libraries(bridge-game-hanging PRIVATE main)

# check(NAME command... [NEEDS programs...] [ENV variables...] [LABELS labels...])
function(check name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "NEEDS;ENV;LABELS")
  add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/needs ${test_NEEDS} --
                   ${test_UNPARSED_ARGUMENTS})
  set(environment GAME=$<TARGET_FILE:bridge-game> BUILD=${PROJECT_BINARY_DIR} REPLY_LOG=${replies}
                  "TSAN_OPTIONS=log_path='${races}/report'" ${test_ENV})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS "${test_LABELS}"
                       SKIP_RETURN_CODE 77 TIMEOUT 900 FIXTURES_REQUIRED "replies;races")
endfunction()

function(check_on_each_store name program)
  set(labels LABELS native threads)
  check(${name}.memory ${program} ${labels})
  check(${name}.file ${program} ENV TEST_STORE=file ${labels})
  check(${name}.postgres node tests/support/with-postgres.js ${program} NEEDS node pg_ctl ${labels})
endfunction()

find_files(programs tests/*_test.c)
foreach(source IN LISTS programs)
  string(REGEX REPLACE "^tests/(.*)_test[.]c$" "\\1" name ${source})
  string(REPLACE / _ target ${name}_test)
  add_executable(${target} ../${source})
  target_link_libraries(${target} PRIVATE support)
  set(program $<TARGET_FILE:${target}>)
  if(name MATCHES "^(api|store)/")
    check_on_each_store(${name} ${program})
  elseif(name MATCHES "^http/")
    check(${name} ${program} LABELS native threads)
  elseif(name STREQUAL unit/faults)
    target_sources(${target} PRIVATE support/fake_database.c)
    target_link_options(${target} PRIVATE LINKER:--wrap=clock_ticks)
    check(${name} ${program} LABELS native threads)
  else()
    check(${name} ${program} LABELS native)
  endif()
  if(name MATCHES "^api/")
    check(${name}.deferring ${program} ENV GAME=$<TARGET_FILE:bridge-game-deferring>
          LABELS native threads)
  endif()
endforeach()

find_files(scripts tests/*.test.js)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "^tests/(.*)[.]test[.]js$" "\\1" name ${script})
  file(STRINGS ../${script} needs REGEX "^// Needs: ")
  file(STRINGS ../${script} release_only REGEX "^// Release build only")
  string(REPLACE "// Needs: " "" needs "${needs}")
  separate_arguments(needs)
  file(STRINGS ../${script} slow REGEX "^// Slow\\.")
  if(slow)
    list(APPEND needs --slow)
  endif()
  if(release_only)
    check(${name} node ${script} NEEDS node ${needs})
  else()
    check(${name} node ${script} NEEDS node ${needs} LABELS native threads)
  endif()
  # scripts/test runs two tests on each core, but a browser needs a core to itself.
  if(chromium IN_LIST needs OR firefox-esr IN_LIST needs)
    set_tests_properties(${name} PROPERTIES PROCESSORS 2)
  endif()
endforeach()

if(BRIDGE_CASES)
  check(cli/cases.more $<TARGET_FILE:cli_cases_test> ${BRIDGE_CASES} LABELS native)
endif()

if(BRIDGE_FUZZ)
  add_executable(request_fuzz fuzz/request_fuzz.c fuzz/steady_world.c)
  target_link_libraries(request_fuzz PRIVATE api)
  target_link_options(request_fuzz PRIVATE -fsanitize=fuzzer)
  foreach(name clock_ticks clock_now ticker_start randombytes_buf crypto_shorthash_keygen)
    target_link_options(request_fuzz PRIVATE LINKER:--wrap=${name})
  endforeach()
  check(fuzz/run tests/fuzz/run $<TARGET_FILE:request_fuzz> LABELS native)
endif()

# The replies that all of those note are checked last.
add_test(NAME manual/schema.start COMMAND sh -c "rm -rf \"$0\" && mkdir \"$0\"" ${replies})
set_tests_properties(manual/schema.start PROPERTIES FIXTURES_SETUP replies)
set_tests_properties(manual/schema PROPERTIES FIXTURES_CLEANUP replies FIXTURES_REQUIRED "")

# A server that a test kills cannot tell of a data race by its exit status. So ThreadSanitizer writes
# its reports to a folder, and the last test fails if there are any.
if(CMAKE_C_FLAGS MATCHES -fsanitize=thread)
  add_test(NAME races.start COMMAND sh -c "rm -rf \"$0\" && mkdir \"$0\"" ${races})
  add_test(NAME races COMMAND sh -c "! grep --recursive --no-filename . \"$0\"" ${races})
  set_tests_properties(races.start PROPERTIES FIXTURES_SETUP races)
  set_tests_properties(races PROPERTIES FIXTURES_CLEANUP races)
endif()
