#include "cartfs/catalog/alloc_map.h"

#include "support/test.h"

TEST(a_packed_alloc_map_keeps_its_owners)
{
    g_autoptr(cfs_alloc_map) alloc_map = cfs_alloc_map_new();
    cfs_alloc_map_add_vacated(alloc_map, (struct cfs_extent){16, 4}, "maps/04.bin");
    g_autoptr(GVariant) packed = g_variant_ref_sink(cfs_alloc_map_pack(alloc_map));
    g_autoptr(cfs_alloc_map) unpacked = cfs_alloc_map_unpack(packed);

    ck_assert_uint_eq(unpacked->len, 1);
    ck_assert_str_eq(cfs_alloc_map_at(unpacked, 0)->owner, "maps/04.bin");
}
