# Fails unless the FILES could be a plugin's. Each may include pixvet's public headers, OpenCV's, the standard ones,
# and those beside it. Include paths cannot say that, since fmt is a system header and is precompiled.
set(allowed "^#include (<(pixvet|opencv2)/[a-z_/]+\\.h(pp)?>|<[a-z_]+>|\"[a-z_0-9]+\\.h(pp)?\")$")
foreach(file IN LISTS FILES)
    file(STRINGS ${file} lines REGEX "^ *# *include|fmt::|detail::")
    list(FILTER lines EXCLUDE REGEX "${allowed}")
    foreach(line IN LISTS lines)
        message(SEND_ERROR "${file} has what a plugin cannot have; use <pixvet/kit.hpp>:\n ${line}")
    endforeach()
endforeach()
