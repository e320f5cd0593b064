#include "cartfs/image/tags.h"

static void make_rats_tag(uint8_t *tag, uint32_t length)
{
    cfs_put_int(tag, 4, CFS_BIG_ENDIAN, 'S' << 24 | 'T' << 16 | 'A' << 8 | 'R');
    cfs_put_int(tag + 4, 2, CFS_LITTLE_ENDIAN, length - 1);
    cfs_put_int(tag + 6, 2, CFS_LITTLE_ENDIAN, ~(length - 1));
}

static struct cfs_extent find_rats_block(struct cfs_span image, uint32_t from)
{
    while (from < image.size) {
        const uint8_t *tag = memmem(image.data + from, image.size - from, "STAR", 4);
        if (!tag) {
            break;
        }
        uint32_t at = (uint32_t)(tag - image.data);
        uint32_t length = cfs_span_le16(image, at + 4);
        if ((length ^ cfs_span_le16(image, at + 6)) == 0xffff) {
            return (struct cfs_extent){at, cfs_rats.size + length + 1};
        }
        from = at + 1;
    }
    return (struct cfs_extent){0, 0};
}

const struct cfs_tag_format cfs_rats = {8, 0x10000, make_rats_tag, find_rats_block};
