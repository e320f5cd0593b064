#include "cartfs/games/ted5/keen4_slots.h"

#include "cartfs/games/ted5/exe.h"
#include "cartfs/image/file.h"

/* Where StartMusic would quit for a level past 19: `mov si, 1`, and a jump over that call. */
#define MUSIC_PATCH "%patch $8CAC $BE $01 $00 $EB $07"

/* Far pointers to the NUL that ends the name of level 0. */
#define FIVE_EMPTY_TEXTS " $1F04000BRL $1F04000BRL $1F04000BRL $1F04000BRL $1F04000BRL\r\n"

/* clang-format off */
const char cfs_ted5_keen4_slot_commands[] =
    "%version 1.4\r\n"
    "# Levels 20 to 24 get the music of level 1, an empty name and an empty entry text.\r\n"
    MUSIC_PATCH "\r\n"
    "%patch $307B4" FIVE_EMPTY_TEXTS
    "%patch $30818" FIVE_EMPTY_TEXTS
    "%version all\r\n";
/* clang-format on */

bool cfs_ted5_has_keen4_slots(const cfs_ted5_script *script)
{
    g_autoptr(GBytes) text =
        script ? cfs_file_read(script->path, CFS_TED5_EXE_LIMIT, NULL, NULL) : NULL;
    return text &&
           cfs_ted5_exe_find(cfs_span_of(text), 0, CFS_SPAN_TEXT(MUSIC_PATCH)) != CFS_TED5_NOWHERE;
}
