#include "cartfs/catalog/ledger.h"

#include "support/test.h"

TEST(a_packed_ledger_keeps_its_owners)
{
    g_autoptr(cfs_ledger) ledger = cfs_ledger_new();
    cfs_ledger_add_vacated(ledger, (struct cfs_extent){16, 4}, "maps/04.bin");
    g_autoptr(GVariant) packed = g_variant_ref_sink(cfs_ledger_pack(ledger));
    g_autoptr(cfs_ledger) unpacked = cfs_ledger_unpack(packed);

    ck_assert_uint_eq(unpacked->len, 1);
    ck_assert_str_eq(cfs_ledger_at(unpacked, 0)->owner, "maps/04.bin");
}
