/* Usage: make-samples FOLDER
 * Writes each sample that is not there yet into FOLDER/NAME, and prints "NAME IMAGE" for all. */
#include <stdio.h>
#include <stdlib.h>

#include "samples/sample.h"

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: make-samples FOLDER\n", stderr);
        return EXIT_FAILURE;
    }
    for (int i = 0; i < sample_count(); i++) {
        const struct sample *sample = sample_at(i);
        g_autofree char *folder = g_build_filename(argv[1], sample->name, NULL);
        g_autofree char *image = g_build_filename(folder, sample->image, NULL);
        if (!g_file_test(image, G_FILE_TEST_EXISTS)) {
            g_mkdir_with_parents(folder, 0777);
            sample->write(folder);
        }
        printf("%s %s\n", sample->name, image);
    }
    return EXIT_SUCCESS;
}
