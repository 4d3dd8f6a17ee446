# Writes OUTPUT, a C file that defines what api/embedded.h declares, with the contents of FILES.

# The edition changes whenever any asset does. It takes the place of each {EDITION} in the pages.
set(hashes "")
foreach(path IN LISTS FILES)
  if(path MATCHES "^web/assets/")
    file(SHA256 ${path} hash)
    string(APPEND hashes "${hash} ${path}\n")
  endif()
endforeach()
string(SHA256 edition "${hashes}")
string(SUBSTRING ${edition} 0 12 edition)

set(arrays "")
set(rows "")
foreach(path IN LISTS FILES)
  if(path MATCHES "[.]html$")
    file(READ ${path} page)
    string(REPLACE "{EDITION}" ${edition} page "${page}")
    string(HEX "${page}" hex)
  else()
    file(READ ${path} hex HEX)
  endif()
  get_filename_component(name ${path} NAME)
  string(MAKE_C_IDENTIFIER ${name} array)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char ${array}[] = {${bytes}};\n")
  string(APPEND rows "    {\"${name}\", ${array}, sizeof ${array}},\n")
endforeach()

file(WRITE "${OUTPUT}"
     "#include \"embedded.h\"\n"
     "const char embedded_edition[] = \"${edition}\";\n"
     "${arrays}"
     "const EmbeddedFile embedded_files[] = {\n${rows}    {0},\n};\n")
