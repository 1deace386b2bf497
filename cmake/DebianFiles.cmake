# Run by CPack on the files that it has gathered: Debian wants a changelog, and it and the man page
# compressed.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${share}/doc/ktour/changelog
     "ktour (${CPACK_PACKAGE_VERSION}) unstable; urgency=low\n\n"
     "  * Release ${CPACK_PACKAGE_VERSION}.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
execute_process(COMMAND gzip -9n ${share}/doc/ktour/changelog ${share}/man/man1/ktour.1
                COMMAND_ERROR_IS_FATAL ANY)
