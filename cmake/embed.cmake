# Writes FOLDER/embedded.c, which defines what api/embedded.h declares: the pages, openapi.yaml and the
# files that ASSETS lists. It leaves each page in FOLDER/pages too.
cmake_minimum_required(VERSION 3.21)
include(cmake/page.cmake)

set(source "#include \"embedded.h\"\n")

# Adds an array of the file's bytes to `source`, and sets VARIABLE to the initialiser of its Bytes.
function(add_array variable path)
  get_filename_component(name "${path}" NAME)
  string(MAKE_C_IDENTIFIER ${name} array)
  file(READ "${path}" hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  set(source "${source}static const unsigned char ${array}[] = {${bytes}};\n" PARENT_SCOPE)
  set(${variable} "{${array}, sizeof ${array}}" PARENT_SCOPE)
endfunction()

add_array(bytes openapi.yaml)
string(APPEND source "const Bytes embedded_openapi = ${bytes};\n")

set(rows "")
set(hashes "")
foreach(path IN LISTS ASSETS)
  get_filename_component(name ${path} NAME)
  add_array(bytes ${path})
  string(APPEND rows "    {\"${name}\", ${bytes}},\n")
  file(SHA256 ${path} hash)
  string(APPEND hashes "${hash} ${path}\n")
endforeach()
string(APPEND source "const EmbeddedAsset embedded_assets[] = {\n${rows}    {0},\n};\n")

string(SHA256 edition "${hashes}")
string(SUBSTRING ${edition} 0 12 edition)
string(APPEND source "const char embedded_edition[] = \"${edition}\";\n")

foreach(page game docs lost)
  make_page(web/${page} ${edition})
  set(path "${FOLDER}/pages/${page}.html")
  file(WRITE "${path}" "${document}")
  execute_process(COMMAND gzip --best --no-name --keep --force "${path}" COMMAND_ERROR_IS_FATAL ANY)
  add_array(plain "${path}")
  add_array(gzipped "${path}.gz")
  string(SHA256 tag "${document}")
  string(SUBSTRING ${tag} 0 16 tag)
  string(APPEND source "const EmbeddedPage embedded_${page} = {\n"
                       "    ${plain}, ${gzipped}, \"${policy}\", \"\\\"${tag}\\\"\"};\n")
endforeach()

file(WRITE "${FOLDER}/embedded.c" "${source}")
