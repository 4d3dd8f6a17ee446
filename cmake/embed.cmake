# Writes OUTPUT, a C file that defines api/embedded.h's table with the contents of FILES.
set(arrays "")
set(rows "")
foreach(path IN LISTS FILES)
  get_filename_component(name ${path} NAME)
  string(MAKE_C_IDENTIFIER ${name} array)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char ${array}[] = {${bytes}};\n")
  string(APPEND rows "    {\"${name}\", ${array}, sizeof ${array}},\n")
endforeach()
file(WRITE "${OUTPUT}"
     "#include \"embedded.h\"\n${arrays}const EmbeddedFile embedded_files[] = {\n${rows}    {0},\n};\n")
