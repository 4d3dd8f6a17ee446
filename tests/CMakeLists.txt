pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl)
set(BRIDGE_CASES "" CACHE FILEPATH "More games for tests/cli/cases_test.c to play")
set(replies ${CMAKE_CURRENT_BINARY_DIR}/replies)

add_library(support STATIC support/http.c support/process.c support/test.c)
target_include_directories(support PUBLIC support)
target_compile_definitions(support PUBLIC BRIDGE_GAME_VERSION="${PROJECT_VERSION}")
target_link_libraries(support PUBLIC api console PkgConfig::cmocka PkgConfig::curl)

file(GLOB programs CONFIGURE_DEPENDS */*_test.c)
foreach(source IN LISTS programs)
  get_filename_component(program ${source} NAME_WE)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE support)
endforeach()

# The executable and the store suite again, on a store that always defers.
add_library(deferring OBJECT support/deferring_store.c)
target_link_libraries(deferring PUBLIC store)
target_link_options(deferring INTERFACE LINKER:--wrap=store_open)
add_executable(bridge-game-deferring)
target_link_libraries(bridge-game-deferring PRIVATE main deferring)
add_executable(deferring_store_test store/store_test.c)
target_link_libraries(deferring_store_test PRIVATE support deferring)

# check(NAME command... [NEEDS programs...] [ENV variables...] [LABELS labels...])
function(check name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "NEEDS;ENV;LABELS")
  add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/needs ${test_NEEDS} --
                   ${test_UNPARSED_ARGUMENTS})
  set(environment GAME=$<TARGET_FILE:bridge-game> BUILD=${PROJECT_BINARY_DIR} REPLY_LOG=${replies}
                  ${test_ENV})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS "${test_LABELS}"
                       SKIP_RETURN_CODE 77 TIMEOUT 600 FIXTURES_REQUIRED replies)
endfunction()

set(on_postgres node tests/support/with-postgres.js)
set(postgres node pg_ctl)

foreach(name engine record table census guards console options)
  check(${name} $<TARGET_FILE:${name}_test> LABELS native)
endforeach()

foreach(name store game input routes limits race model)
  set(program $<TARGET_FILE:${name}_test>)
  set(labels native threads)
  check(${name}.memory ${program} LABELS ${labels})
  check(${name}.file ${program} ENV TEST_STORE=file LABELS ${labels})
  check(${name}.postgres ${on_postgres} ${program} NEEDS ${postgres} LABELS ${labels})
  if(name STREQUAL store)
    set(program $<TARGET_FILE:deferring_store_test>)
  endif()
  check(${name}.deferring ${program} ENV GAME=$<TARGET_FILE:bridge-game-deferring> LABELS ${labels})
endforeach()

check(cases $<TARGET_FILE:cases_test> tests/data/games.jsonl LABELS native)
if(BRIDGE_CASES)
  check(cases.more $<TARGET_FILE:cases_test> ${BRIDGE_CASES} LABELS native)
endif()

if(BRIDGE_FUZZ)
  add_executable(request_fuzz fuzz/request_fuzz.c)
  target_link_libraries(request_fuzz PRIVATE api)
  target_link_options(request_fuzz PRIVATE -fsanitize=fuzzer)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/corpus)
  check(fuzz $<TARGET_FILE:request_fuzz> -seed=1 -runs=500000 -max_len=5000 -verbosity=0
        -artifact_prefix=${PROJECT_BINARY_DIR}/ ${PROJECT_BINARY_DIR}/corpus tests/fuzz/seeds
        LABELS native)
endif()

function(check_system name)
  check(${name} node tests/system/${name}.test.js NEEDS node ${ARGN})
endfunction()

check_system(file sqlite3 LABELS native)
check_system(durability strace prlimit LABELS native threads)
check_system(connections prlimit LABELS native threads)
check_system(observing promtool LABELS native threads)
check_system(postgres pg_ctl LABELS native threads)
check_system(cluster pg_ctl pgbouncer haproxy)
check_system(manual curl)
check_system(nginx curl nginx openssl)
check_system(typescript node_modules)
check_system(package dpkg-shlibdeps file)
check_system(compose docker-compose haproxy)
check(page node tests/page/page.test.js NEEDS node node_modules chromium)

# The replies that all of those note are checked last.
add_test(NAME schema.start COMMAND sh -c "rm -rf \"$0\" && mkdir \"$0\"" ${replies})
check_system(schema node_modules)
set_tests_properties(schema.start PROPERTIES FIXTURES_SETUP replies)
set_tests_properties(schema PROPERTIES FIXTURES_CLEANUP replies FIXTURES_REQUIRED "")
